"""Products with a sparse matrix, which is where NMF and k-means spend their time."""

import numpy as np
from scipy.sparse import csr_array

from topiclab.models.kernels import csr_parts, fast
from topiclab.models.lanes import WIDTH, add_row, empty_rows, store, zeros


def times(X: csr_array, B: np.ndarray) -> np.ndarray:
    """X (D, V) times B (V, K)."""
    return _times(*csr_parts(X), np.ascontiguousarray(B))


@fast
def _times(indptr: np.ndarray, columns: np.ndarray, x: np.ndarray, B: np.ndarray) -> np.ndarray:
    V, K = B.shape
    product, panel, result = np.empty((len(indptr) - 1, K)), empty_rows(V), empty_rows(1)
    for first in range(0, K, WIDTH):  # a panel of B's columns at a time
        taken = min(WIDTH, K - first)
        for w in range(V):
            for k in range(taken):
                panel[w, k] = B[w, np.uint64(first + k)]
        for d in range(len(product)):
            total = zeros()
            for i in range(np.uint64(indptr[d]), np.uint64(indptr[d + 1])):
                total = add_row(total, x[i], panel, columns[i])
            store(total, result, 0)
            for k in range(taken):
                product[d, np.uint64(first + k)] = result[0, k]
    return product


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
        for i in range(np.uint64(indptr[w]), np.uint64(indptr[w + 1])):
            out[np.uint64(columns[i])] += x[j] * y[i]
    return out
