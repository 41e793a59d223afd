"""Timing work, and scoring any library's fit with the same code."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.special import gammaln

from topiclab.models.completion import SMOOTHING, split_tokens, token_log_likelihood
from topiclab.models.kernels import csr_parts
from topiclab.models.kmeans import cluster_sums
from topiclab.models.probabilistic import normalize_rows
from topiclab.models.variational import e_step


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """Seconds, and the result. Work of under 3 s is repeated, and its quickest run counts."""
    seconds = []
    while not seconds or (len(seconds) < 3 and sum(seconds) < 3):
        start, result = perf_counter(), work()
        seconds.append(perf_counter() - start)
    return min(seconds), result


def log_joint(docs: Any, words: Any, z: Any, K: int, alpha: float, beta: float) -> float:
    """log P(W, Z) a token."""
    total, V = 0.0, len(np.unique(words))
    for rows, columns, prior, width in [(docs, z, alpha, K), (z, words, beta, V)]:
        counts = coo_array((np.ones(len(z)), (rows, columns))).tocsr()
        total += (gammaln(counts.data + prior) - gammaln(prior)).sum()
        total -= (gammaln(counts.sum(axis=1) + width * prior) - gammaln(width * prior)).sum()
    return total / len(z)


def log_likelihood(counts: csr_array, theta: Any, phi: Any) -> float:
    """Mean log Σ_k θ_dk φ_kw."""
    theta, phi = (normalize_rows(np.array(each, float)) for each in (theta, phi))
    return token_log_likelihood(counts, theta, phi, SMOOTHING) / counts.sum()


def held_out_perplexity(counts: csr_array, phi: np.ndarray) -> float:
    """Document completion from the topics alone, with one way of inferring θ for all."""
    (shown, hidden), phi = split_tokens(counts), normalize_rows(np.array(phi, float))
    alpha, unused = np.full(len(phi), 0.1), np.empty((0, 0))
    gamma, _ = e_step(*csr_parts(shown), phi.T.copy(), alpha, 1e-4, unused)
    return float(np.exp(-log_likelihood(hidden, gamma, phi)))


def squared_error(X: csr_array, W: np.ndarray, H: np.ndarray) -> float:
    """‖X − WH‖² / 2."""
    return (X.data @ X.data - 2 * np.vdot(X @ H.T, W) + np.vdot(W.T @ W, H @ H.T)) / 2


def mean_cosine(X: csr_array, labels: np.ndarray) -> float:
    """Of each document with its cluster's centre."""
    return np.linalg.norm(cluster_sums(X, labels, labels.max() + 1), axis=1).sum() / len(labels)
