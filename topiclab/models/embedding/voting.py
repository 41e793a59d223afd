"""Placing a document among the clusters, by the votes of its nearest training documents."""

import numpy as np

from topiclab.progress import progress

VOTERS = 10
CELLS = 20_000_000  # of the table of cosines that is held at one time


def nearest(points: np.ndarray, among: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """For each unit row of `points`, its n nearest rows of `among`, and their cosines."""
    n, step = min(n, len(among)), 1 + CELLS // max(len(among), n * among.shape[1])
    rows, cosines = np.empty((len(points), n), np.int64), np.empty((len(points), n))
    for first in progress(range(0, len(points), step), "Finding neighbours"):
        part = slice(first, first + step)
        rows[part] = np.sort(np.argpartition(points[part] @ among.T, -n)[:, -n:])
        # Taken again one by one, so that the last digits do not depend on the batch.
        cosines[part] = np.einsum("de,dne->dn", points[part], among[rows[part]], dtype=float)
    return rows, cosines


def vote(labels: np.ndarray, cosines: np.ndarray, K: int) -> np.ndarray:
    """Shares (D, K) from the neighbours' clusters and cosines (D, n). The nearer count for more."""
    weights = 1 / np.maximum(1 - cosines, 1e-6) ** 2
    votes = np.zeros((len(labels), K))
    np.add.at(votes, (np.arange(len(labels))[:, None], labels), weights)
    return votes / votes.sum(axis=1, keepdims=True)
