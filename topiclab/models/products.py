"""Products with a sparse matrix, which is where LSA, pLSA, NMF and k-means spend their time."""

import numpy as np
from scipy.sparse import csr_array

from topiclab.models.kernels import csr_parts, fast, inlined
from topiclab.models.lanes import WIDTH, add_row, add_to, dot_row, empty_rows, store, zeros

BLOCK = 4  # the width of a narrow product


def times(X: csr_array, B: np.ndarray) -> np.ndarray:
    """X (D, V) times B (V, K)."""
    return _times(*csr_parts(X), np.ascontiguousarray(B))


@fast
def _times(indptr: np.ndarray, columns: np.ndarray, x: np.ndarray, B: np.ndarray) -> np.ndarray:
    product = np.empty((len(indptr) - 1, B.shape[1]))
    panel, result = empty_rows(len(B), WIDTH), empty_rows(1, WIDTH)
    for first in range(0, B.shape[1], WIDTH):  # a panel of B's columns at a time
        taken = min(WIDTH, B.shape[1] - first)
        _copy_columns(B, first, panel, 0, taken)
        for d in range(len(product)):
            total = zeros(WIDTH)
            for i in _entries(indptr, d):
                total = add_row(total, x[i], panel, columns[i])
            store(total, result, 0)
            for k in range(taken):
                product[d, np.uint64(first + k)] = result[0, k]
    return product


@fast
def gram_times(indptr: np.ndarray, columns: np.ndarray, x: np.ndarray, B: np.ndarray) -> np.ndarray:
    """XᵀX times B (V, K), reading each row of X once for every four columns of B."""
    product = np.empty(B.shape)
    for first in range(0, B.shape[1], BLOCK):
        taken = min(BLOCK, B.shape[1] - first)
        panel, result = empty_rows(len(B), BLOCK), empty_rows(len(B), BLOCK)
        _copy_columns(B, first, panel, 0, taken)
        for d in range(len(indptr) - 1):
            total = zeros(BLOCK)
            for i in _entries(indptr, d):
                total = add_row(total, x[i], panel, columns[i])
            for i in _entries(indptr, d):
                add_to(result, columns[i], x[i], total)
        _copy_columns(result, 0, product, first, taken)
    return product


@fast
def ratio_products(
    indptr: np.ndarray, columns: np.ndarray, x: np.ndarray, A: np.ndarray, B: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With P = ABᵀ and R = X / P: the entries of P where X has one, RB (D, K) and RᵀA (V, K)."""
    D, V, n_panels, p = len(A), len(B), -(-A.shape[1] // WIDTH), np.zeros(len(x))
    room = empty_rows(2 * n_panels * (D + V), WIDTH)  # one block, which the next call can reuse
    left, right = n_panels * D, n_panels * V
    a, rb, b, ra = room[:left], room[left : 2 * left], room[2 * left : -right], room[-right:]
    _to_panels(A, a)
    _to_panels(B, b)
    for d in range(D):
        for panel in range(1, n_panels):
            a_d = add_row(zeros(WIDTH), 1.0, a, panel * D + d)
            for i in _entries(indptr, d):
                p[i] += dot_row(a_d, b, panel * V + columns[i])
        for panel in range(n_panels):
            a_d, total = add_row(zeros(WIDTH), 1.0, a, panel * D + d), zeros(WIDTH)
            for i in _entries(indptr, d):
                w = panel * V + columns[i]
                if panel == 0:  # left until now, so that a single panel takes a single pass
                    p[i] += dot_row(a_d, b, w)
                ratio = x[i] / p[i]
                total = add_row(total, ratio, b, w)
                add_to(ra, w, ratio, a_d)
            store(total, rb, panel * D + d)
    return p, _from_panels(rb, A.shape), _from_panels(ra, B.shape)


@fast
def _to_panels(A: np.ndarray, panels: np.ndarray) -> None:
    """Cut A's columns into panels as wide as the lanes, and stack one below another."""
    n, K = A.shape
    for first in range(0, K, WIDTH):
        _copy_columns(A, first, panels[first // WIDTH * n :], 0, min(WIDTH, K - first))


@fast
def _from_panels(panels: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    (n, K), A = shape, np.empty(shape)
    for first in range(0, K, WIDTH):
        _copy_columns(panels[first // WIDTH * n :], 0, A, first, min(WIDTH, K - first))
    return A


@fast
def _copy_columns(source: np.ndarray, start: int, target: np.ndarray, to: int, n: int) -> None:
    for i in range(min(len(source), len(target))):
        for k in range(n):
            target[i, np.uint64(to + k)] = source[i, np.uint64(start + k)]


@inlined
def _entries(indptr: np.ndarray, row: int) -> range:
    return range(np.uint64(indptr[row]), np.uint64(indptr[row + 1]))


@fast
def sparse_dots(columns: np.ndarray, x: np.ndarray, B: np.ndarray, out: np.ndarray) -> None:
    """out = one sparse row times B (V, K). Four rows of B go into each pass over `out`."""
    out[:], whole = 0, len(x) // 4 * 4
    for i in range(0, whole, 4):
        a, b, c, d = B[columns[i]], B[columns[i + 1]], B[columns[i + 2]], B[columns[i + 3]]
        p, q, r, s = x[i], x[i + 1], x[i + 2], x[i + 3]
        for k in range(len(out)):
            out[k] += p * a[k] + q * b[k] + r * c[k] + s * d[k]
    for i in range(whole, len(x)):
        a, p = B[columns[i]], x[i]
        for k in range(len(out)):
            out[k] += p * a[k]


def row_times(X: csr_array, row: int, Y: csr_array) -> np.ndarray:
    """One row of X times Y, as a dense vector."""
    own = slice(X.indptr[row], X.indptr[row + 1])
    return _row_times(X.indices[own], X.data[own], *csr_parts(Y), Y.shape[1])


@fast
def _row_times(
    rows: np.ndarray, x: np.ndarray, indptr: np.ndarray, columns: np.ndarray, y: np.ndarray, n: int
) -> np.ndarray:
    out = np.zeros(n)
    for j, w in enumerate(rows):
        for i in _entries(indptr, w):
            out[np.uint64(columns[i])] += x[j] * y[i]
    return out
