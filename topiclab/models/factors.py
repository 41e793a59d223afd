"""The updates of non-negative matrix factorisation, X ≈ WH.

H is held transposed, as (V, K), so that one function can update either factor. `l1` and `l2`
are the strengths of the penalties l1 Σ w and l2 Σ w² / 2.
"""

import numpy as np
from scipy.sparse import csr_array

from topiclab.models.kernels import fast, inlined
from topiclab.models.lanes import add_row, empty_rows, store, zeros
from topiclab.models.plsa import TINY, expected_counts, kl_weight
from topiclab.models.products import times
from topiclab.models.svd import truncated_svd

ABREAST = 48  # enough independent sums that the CPU never waits for one


def multiplicative_update(
    W: np.ndarray, XH: np.ndarray, HH: np.ndarray, l1: float, l2: float
) -> np.ndarray:
    """W ← W ∘ XHᵀ / (WHHᵀ + l1 + l2 W), given XHᵀ (D, K) and HHᵀ (K, K)."""
    return W * XH / (W @ HH + l1 + l2 * W + TINY) + TINY


@fast
def hals_update(W: np.ndarray, XH: np.ndarray, HH: np.ndarray, l1: float, l2: float) -> np.ndarray:
    """Give each column of W (D, K) in turn its best value, with the others held fixed."""
    new, K = np.empty_like(W), len(HH)
    w, xh, fitted = empty_rows(K, ABREAST), empty_rows(K, ABREAST), empty_rows(1, ABREAST)
    for first in range(0, len(W), ABREAST):  # rows do not interact, so take many at once
        rows = slice(first, first + ABREAST)
        transpose(W[rows], w)
        transpose(XH[rows], xh)
        for k in range(K):
            total = zeros(ABREAST)
            for j in range(K):
                total = add_row(total, HH[k, j], w, j)
            store(total, fitted, 0)  # column k of WHHᵀ
            step = 1 / (HH[k, k] + l2 + TINY)  # one over the curvature
            for d in range(w.shape[1]):
                downhill = xh[k, d] - fitted[0, d] - l1 - l2 * w[k, d]
                w[k, d] = max(0.0, w[k, d] + step * downhill)
        transpose(w, new[rows])
    return new


@inlined
def transpose(source: np.ndarray, target: np.ndarray) -> None:
    """Copy as much of the transpose as fits."""
    for i in range(min(source.shape[0], target.shape[1])):
        for j in range(min(source.shape[1], target.shape[0])):
            target[j, i] = source[i, j]


@fast
def overshoot(new: np.ndarray, old: np.ndarray, momentum: float) -> np.ndarray:
    """Carry on past `new` in the direction that it came from, but not below 0."""
    return np.maximum(new + momentum * (new - old), 0.0)


def best_weights(XH: np.ndarray, HH: np.ndarray, l1: float, l2: float) -> np.ndarray:
    """W for a fixed H. Each row is updated until it alone has settled."""
    W, moving = np.zeros_like(XH), np.arange(len(XH))
    for _ in range(5000):
        before = W[moving]
        W[moving] = after = hals_update(before, XH[moving], HH, l1, l2)
        moving = moving[abs(after - before).max(axis=1) > 1e-9 * after.max(axis=1)]
        if not len(moving):
            break
    return W


def kl_update(shares: np.ndarray, other: np.ndarray, l1: float, l2: float) -> np.ndarray:
    """One factor's multiplicative update for the KL loss: its shares over the other's totals."""
    return kl_weight(shares, other.sum(axis=0) + l1 + TINY, l2) + TINY


def kl_shares(X: csr_array, W: np.ndarray, Ht: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """pLSA's E step, by document and by word, and the loss Σ [x log (x / x̂) − x + x̂]."""
    by_document, by_word, fitted = expected_counts(X, W, Ht)
    loss = (X.data * (np.log(X.data / fitted) - 1)).sum() + W.sum(axis=0) @ Ht.sum(axis=0)
    return by_document, by_word, loss


def nndsvd(X: csr_array, K: int, rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """A start for W (D, K) and Hᵀ (V, K): the larger one-signed part of each SVD layer.

    After Boutsidis and Gallopoulos (2008). Zeros become the mean of X, as a multiplicative
    update could never move them.
    """
    W, Ht = np.zeros((X.shape[0], K)), np.zeros((X.shape[1], K))
    _, Vt, _ = truncated_svd(X, K, rng, tol=1e-3)  # a start need not be exact
    for k, (u, v) in enumerate(zip(times(X, Vt.T).T, Vt, strict=True)):  # the layer is u vᵀ
        parts = [(np.maximum(sign * u, 0), np.maximum(sign * v, 0)) for sign in (1, -1)]
        sizes = [np.linalg.norm(a) * np.linalg.norm(b) for a, b in parts]
        larger = int(sizes[1] > sizes[0] * (1 + 1e-6))
        W[:, k], Ht[:, k] = (np.sqrt(sizes[larger]) * a / np.linalg.norm(a) for a in parts[larger])
    for factor in (W, Ht):
        fill = min(X.mean(), np.sqrt(X.mean() / K))  # the second is less for very large values
        factor[factor < 1e-6 * factor.max()] = fill
        factor[:, len(Vt) :] *= rng.random_sample((len(factor), K - len(Vt)))  # past X's rank
    return W, Ht
