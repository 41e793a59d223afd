"""Checks on a model's settings, with errors that say what to change."""

import warnings
from numbers import Integral, Real

from sklearn.exceptions import ConvergenceWarning


def require_count(name: str, value: object, least: int = 1) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def require_between(name: str, value: object, low: float, high: float) -> None:
    """Refuse anything but a number from `low` to `high`."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")


def require_rank(n_topics: int, shape: tuple[int, int]) -> None:
    """Refuse more topics than a factorisation of a matrix of this shape can use."""
    if n_topics > min(shape):
        raise ValueError(
            f"n_topics={n_topics} is more than the documents (n_samples={shape[0]}) and words "
            f"(n_features={shape[1]}) allow. Use at most {min(shape)}."
        )


def require_tokens(n_topics: int, n_tokens: float) -> None:
    """Refuse more topics than there are tokens to share among them."""
    if n_topics > n_tokens:
        raise ValueError(f"n_topics={n_topics} is more than there are tokens. Use fewer.")


def warn_unconverged(message: str) -> None:
    """Tell the caller of `fit` that the objective was still moving."""
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
