"""Two steps on the way from the plain sweep to the tuned one."""

import numpy as np
from scipy.sparse import csr_array

from topiclab.corpus.counting import list_tokens
from topiclab.models.gibbs.chain import Chain
from topiclab.models.kernels import exact


@exact
def fused_sweep(
    docs: np.ndarray, words: np.ndarray, z: np.ndarray, n_dk: np.ndarray, n_kw: np.ndarray,
    alpha: np.ndarray, beta: float, u: np.ndarray,
) -> None:  # fmt: skip
    """One loop over the topics and no new arrays, with each word's counts side by side."""
    (K, V), n_wk, n_k = n_kw.shape, n_kw.T.copy(), n_kw.sum(axis=1)
    running = np.empty(K)
    for i in range(len(z)):
        d, w, k = docs[i], words[i], z[i]
        n_dk[d, k], n_wk[w, k], n_k[k] = n_dk[d, k] - 1, n_wk[w, k] - 1, n_k[k] - 1
        total = 0.0
        for j in range(K):
            total += (n_dk[d, j] + alpha[d, j]) * (n_wk[w, j] + beta) / (n_k[j] + V * beta)
            running[j] = total
        k = z[i] = np.searchsorted(running, u[i] * total, side="right")
        n_dk[d, k], n_wk[w, k], n_k[k] = n_dk[d, k] + 1, n_wk[w, k] + 1, n_k[k] + 1
    n_kw[:] = n_wk.T


@exact
def cached_sweep(
    docs: np.ndarray, words: np.ndarray, z: np.ndarray, n_dk: np.ndarray, n_kw: np.ndarray,
    alpha: np.ndarray, beta: float, u: np.ndarray,
) -> None:  # fmt: skip
    """Keep c_k = (n_dk + α_dk) / (n_k + Vβ) for the current document, and mend only what moves."""
    (K, V), n_wk, n_k = n_kw.shape, n_kw.T.copy(), n_kw.sum(axis=1)
    running, c = np.empty(K), np.empty(K)
    for i in range(len(z)):
        d, w, k = docs[i], words[i], z[i]
        if i == 0 or d != docs[i - 1]:
            c[:] = (n_dk[d] + alpha[d]) / (n_k + V * beta)
        n_dk[d, k], n_wk[w, k], n_k[k] = n_dk[d, k] - 1, n_wk[w, k] - 1, n_k[k] - 1
        c[k], total = (n_dk[d, k] + alpha[d, k]) / (n_k[k] + V * beta), 0.0
        for j in range(K):
            total += c[j] * (n_wk[w, j] + beta)
            running[j] = total
        k = z[i] = np.searchsorted(running, u[i] * total, side="right")
        n_dk[d, k], n_wk[w, k], n_k[k] = n_dk[d, k] + 1, n_wk[w, k] + 1, n_k[k] + 1
        c[k] = (n_dk[d, k] + alpha[d, k]) / (n_k[k] + V * beta)
    n_kw[:] = n_wk.T


def plain_state(chain: Chain, counts: csr_array) -> tuple[np.ndarray, ...]:
    """A chain's present state as the first five arguments of these sweeps."""
    starts, words = list_tokens(counts)
    docs = np.repeat(np.arange(counts.shape[0]), np.diff(starts))
    n_dk, n_kw = chain.n_dk.astype(np.int32), chain.n_kw.toarray().astype(np.int32)
    return docs, words, chain.assignments(), n_dk, n_kw
