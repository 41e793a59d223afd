"""The truncated SVD of a sparse matrix, by block Lanczos, and its update for new rows."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array

from topiclab.models.kernels import csr_parts
from topiclab.models.products import BLOCK, gram_times, times
from topiclab.progress import progress

EQUAL = 1e-5  # eigenvalues this close may be copies of one
ZERO = 1e-12  # beside the largest eigenvalue of XᵀX, a smaller one is rounding noise


def truncated_svd(
    X: csr_array, K: int, rng: np.random.RandomState, tol: float = 1e-7
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """The K largest singular values of X (D, V), and their right vectors as rows (K, V).

    Also returns Σσ² as each check of the iteration found it. If the rank of X is below K,
    fewer are returned.
    """
    wide = X.shape[0] < X.shape[1]
    tall = X.T.tocsr() if wide else X  # work in the smaller of the two spaces
    for width in (BLOCK * 2**doubling for doubling in count()):
        values, vectors, trace = lanczos(tall, K, width, rng, tol)
        # A block sees at most `width` copies of a repeated value, so that many may hide more.
        copies = np.isclose(values[:, None], values, rtol=EQUAL, atol=0).sum(axis=1)
        if not (copies[values > values[-1] * (1 + EQUAL) + ZERO * values[0]] >= width).any():
            break
    real = values > ZERO * values[0]
    sigma, vectors = np.sqrt(values[real]), vectors[:, real]
    return sigma, fix_signs((times(tall, vectors) / sigma if wide else vectors).T), trace


def lanczos(
    X: csr_array, K: int, width: int, rng: np.random.RandomState, tol: float
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """The K largest eigenvalues of A = XᵀX, their vectors (n, K), and the history of their sum.

    As the basis Q grows, the small matrix T = QAQᵀ comes to have A's largest eigenvalues.
    """
    history, next_check = [], 3 * K
    for Q, T, residual in progress(growing_basis(X, K, width, rng, tol), "Lanczos steps"):
        complete = len(Q) == X.shape[1]
        if len(Q) < next_check and not complete:
            continue
        values, S = np.linalg.eigh(T, UPLO="U")  # the small eigenproblem
        values, S = values[::-1][:K], S[:, ::-1][:, :K]
        history.append(values.sum())
        R = np.linalg.qr(residual, mode="r")  # small, but it stretches as the residual does
        errors = np.linalg.norm(R @ S[-residual.shape[1] :], axis=0)  # each ‖Av − λv‖
        if complete or (errors <= tol * values + ZERO * values[0]).all():
            break
        next_check = len(Q) + len(Q) // 8
    return values, Q.T @ S, history


def growing_basis(
    X: csr_array, K: int, width: int, rng: np.random.RandomState, tol: float
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Multiply `width` vectors by A again and again, keeping each result as rows of Q.

    Yields Q, the upper triangle of T, and the part of the last product that lies outside Q.
    """
    n, room = X.shape[1], min(X.shape[1], 6 * K + 50 * width)
    Q, T, size = np.zeros((room, n)), np.zeros((room, room)), 0
    block = np.linalg.qr(rng.standard_normal((n, min(width, n)))).Q
    probe, repairs = np.zeros(n), 0
    while True:
        start, size = size, size + block.shape[1]
        if size > len(Q):
            extra = min(n, 2 * size) - len(Q)
            Q, T = np.pad(Q, [(0, extra), (0, 0)]), np.pad(T, (0, extra))
        Q[start:size] = block.T
        product = gram_times(*csr_parts(X), np.ascontiguousarray(block))
        # In exact arithmetic A·block overlaps only the last two blocks of the basis.
        recent = slice(max(0, start - width), size)
        T[recent, start:size] = Q[recent] @ product
        residual = product - Q[recent].T @ T[recent, start:size]
        yield Q[:size], T[:size, :size], residual
        # Rounding slowly tilts new blocks towards old ones. A random mixture of the rows of Q
        # shows when, and the two blocks from which the next will grow are then put right.
        probe += block @ np.random.default_rng(size).standard_normal(block.shape[1])
        block = _orthonormal(residual[:, : n - size], T[0, 0], rng)
        if not repairs and abs(probe @ block).max() > 1e-5 * min(tol, 1e-3):
            repairs = 2
        if repairs:
            block, repairs = _perpendicular(block, Q[:size]), repairs - 1


def _orthonormal(residual: np.ndarray, scale: float, rng: np.random.RandomState) -> np.ndarray:
    """Orthonormal columns that span the residual."""
    block, R = qr(residual, mode="economic", check_finite=False)
    if (abs(R.diagonal()) < ZERO * scale).any():
        # The basis has closed on itself: a trace of noise opens a new direction.
        return np.linalg.qr(residual + 1e-14 * scale * rng.standard_normal(residual.shape)).Q
    return block


def _perpendicular(block: np.ndarray, Q: np.ndarray) -> np.ndarray:
    """The block, made perpendicular to every row of Q. If that takes much away, it is repeated."""
    for _ in range(2):
        overlap = block.T @ Q.T
        block = qr(block - (overlap @ Q).T, mode="economic", check_finite=False)[0]
        if abs(overlap).max(initial=0) < 0.01:
            break
    return block


def fix_signs(Vt: np.ndarray) -> np.ndarray:
    """Flip each row so that its largest entry is positive. The first of equal entries decides."""
    size = abs(Vt)
    largest = (size >= (1 - 1e-5) * size.max(axis=1, keepdims=True)).argmax(axis=1)
    return Vt * np.sign(Vt[np.arange(len(Vt)), largest])[:, None]


def add_rows(sigma: np.ndarray, Vt: np.ndarray, C: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Given X ≈ UΣVᵀ, return Σ (K,) and Vᵀ (K, V) for X with the rows C (c, V) added below.

    They are those of the short matrix M = [ΣVᵀ; C], found from the eigenvectors of MMᵀ.
    """
    K = len(sigma)
    overlap = (C @ Vt.T) * sigma  # CVΣ
    gram = np.block([[np.diag(sigma**2), overlap.T], [overlap, (C @ C.T).toarray()]])
    values, P = np.linalg.eigh(gram)
    new_sigma, P = np.sqrt(values[::-1][:K]), P[:, ::-1][:, :K]
    new_Vt = (P[:K].T * sigma) @ Vt + P[K:].T @ C  # PᵀM
    return new_sigma, fix_signs(new_Vt / new_sigma[:, None])
