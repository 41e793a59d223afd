"""Least squares for many outcomes at once, with errors that hold up when groups are few.

The variance is the bias-reduced sandwich of Bell and McCaffrey (2002), known as CR2, or as HC2
when every document is its own group. statsmodels has only the second, and no degrees of freedom
for either.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

NOISE = 1e-9


class Contrast(NamedTuple):
    """One difference, as a weighted sum of the documents' outcomes."""

    weights: np.ndarray  # (D,): the estimate is weights @ y
    by_group: csr_array  # (G, D): its variance is the sum of (by_group @ residuals)²
    exposure: float  # or else it is this, times the pooled variance
    df: float  # the degrees of freedom of that variance
    unseen: float  # the most that the groups with no residuals could add to it


class Regression:
    """Least squares on the columns of x (D, F), which may be redundant.

    `groups` (D,) numbers the independent units from 0.
    """

    def __init__(self, x: np.ndarray, groups: np.ndarray) -> None:
        U, sigma, Vt = np.linalg.svd(x, full_matrices=False)
        real = sigma > NOISE * sigma[0]
        self.basis, self.sigma, self.Vt, self.groups = U[:, real], sigma[real], Vt[real], groups
        self.inflated, self.lone = _inflate(self.basis, groups)

    def residuals(self, y: np.ndarray) -> np.ndarray:
        """What the covariates leave unexplained in each column of y (D, K)."""
        return y - self.basis @ (self.basis.T @ y)

    def pooled_variance(self, residuals: np.ndarray) -> np.ndarray:
        """The variance (K,) of a group's mean residual, if it were the same for all groups."""
        sizes, D = np.bincount(self.groups), len(self.groups)
        sums = csr_array((np.ones(D), (self.groups, np.arange(D)))) @ residuals
        spent = min(len(self.sigma) / len(sizes), 0.5)  # the share of the df that the fit used up
        return (sums**2 / sizes[:, None]).sum(axis=0) / D / (1 - spent)

    def determines(self, c: np.ndarray) -> bool:
        """Whether the data fix c · coefficients, although they may not fix the coefficients."""
        return bool(np.linalg.norm(c - self.Vt.T @ (self.Vt @ c)) < 1e-6 * np.linalg.norm(c))

    def contrast(self, c: np.ndarray) -> Contrast:
        """The estimator of c · coefficients."""
        direction = self.Vt @ c / self.sigma
        a = self.inflated @ direction
        by_group = csr_array((a, (self.groups, np.arange(len(a)))))
        # Satterthwaite's df, (trace M)² / trace M², where M = diag(squares) − BBᵀ.
        squares, B = np.bincount(self.groups, a * a), by_group @ self.basis
        lost = (B * B).sum(axis=1)
        spread = squares @ (squares - 2 * lost) + ((B.T @ B) ** 2).sum()
        df = (squares - lost).sum() ** 2 / spread if spread > 0 else 1.0
        # A share lies between 0 and 1, so its standard deviation is at most a half.
        unseen = ((np.bincount(self.groups, abs(self.lone @ direction)) / 2) ** 2).sum()
        weights = self.basis @ direction
        exposure = (np.bincount(self.groups, weights) ** 2).sum()
        return Contrast(weights, by_group, exposure, max(df, 1.0), unseen)


def _inflate(Q: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(I − Q_g Q_gᵀ)^(−1/2) Q_g for each group g, which undoes the fit's pull on its residuals.

    Where one group alone decides a coefficient it has no residual to inflate. That part of Q is
    returned separately.
    """
    inflated, lone = np.zeros_like(Q), np.zeros_like(Q)
    sizes, order = np.bincount(groups), np.argsort(groups, kind="stable")
    for size in np.unique(sizes):  # groups of one size are decomposed together
        rows = order[sizes[groups[order]] == size].reshape(-1, size)
        U, s, Vt = np.linalg.svd(Q[rows], full_matrices=False)
        free = 1 - s**2
        inflated[rows] = U * (s * (free > NOISE) / np.sqrt(free.clip(NOISE)))[:, None] @ Vt
        lone[rows] = U * (free <= NOISE)[:, None] @ Vt
    return inflated, lone
