"""Learning α and β from the counts, by the fixed-point iteration of Minka (2000)."""

from typing import Any

import numpy as np
from scipy.special import digamma

SMALLEST, LARGEST = 1e-6, 1e4
STEPS = 10  # a fixed number, since a test of convergence could end differently on another CPU


def tally(n_dk: np.ndarray, prior_of: np.ndarray) -> tuple[Any, Any]:
    """Merge the equal terms of P(Z), and drop the zero counts, which contribute nothing.

    Returns (p, k, n, times): so many documents with prior p hold n tokens of topic k. And
    (p, n, times): so many documents with prior p are n tokens long.
    """
    K, lengths = n_dk.shape[1], n_dk.sum(axis=1).astype(np.int64)
    shape, parts = (int(prior_of.max()) + 1, K, lengths.max() + 1), []
    for rows in np.array_split(np.arange(len(n_dk)), 1 + n_dk.size // 4_000_000):  # to save memory
        part = n_dk[rows[0] : rows[-1] + 1]
        cells = np.flatnonzero(part > 0)
        d, k = np.divmod(cells, K)
        codes = (prior_of[rows][d].astype(np.int64) * K + k) * shape[2] + part.ravel()[
            cells
        ].astype(np.int64)
        parts.append(np.unique(codes, return_counts=True))
    codes, times = map(np.concatenate, zip(*parts, strict=True))
    if len(parts) > 1:
        codes, merged = np.unique(codes, return_inverse=True)
        times = np.bincount(merged, times)
    sizes, repeats = np.unique(prior_of.astype(np.int64) * shape[2] + lengths, return_counts=True)
    return (*np.unravel_index(codes, shape), times), (*np.divmod(sizes, shape[2]), repeats)


def learn_alpha(n_dk: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Raise P(Z | α), given n_dk (D, K), by repeating this for every k:

    α_k ← α_k Σ_d [ψ(n_dk + α_k) − ψ(α_k)] / Σ_d [ψ(n_d + Σα) − ψ(Σα)]
    """
    K = len(alpha)
    (_, k, n, times), (_, *lengths) = tally(n_dk, np.zeros(len(n_dk), int))
    for _ in range(STEPS):
        up = np.bincount(k, _digamma_gaps(alpha[k], n, times), minlength=K)
        down = _digamma_gaps(alpha.sum(), *lengths).sum()
        alpha = np.clip(alpha * up / down, SMALLEST, LARGEST)
    return np.array([rounded(value) for value in alpha])


def learn_beta(n_kw: np.ndarray, n_k: np.ndarray, V: int, beta: float) -> float:
    """Raise P(W | Z, β) in the same way, given the non-zero n_kw and the topics' totals."""
    counts = np.unique(n_kw, return_counts=True)
    for _ in range(STEPS):
        up, down = _digamma_gaps(beta, *counts).sum(), _digamma_gaps(V * beta, n_k, 1).sum()
        beta = np.clip(beta * up / (V * down), SMALLEST, LARGEST)
    return rounded(beta)


def _digamma_gaps(a: np.ndarray | float, n: np.ndarray, times: np.ndarray | int) -> np.ndarray:
    return times * (digamma(n + a) - digamma(a))


def rounded(value: float) -> float:
    """Keep four digits. The last bits differ between CPUs, and would send chains apart."""
    return float(f"{value:.3e}")
