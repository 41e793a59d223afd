"""Running many fits, on several cores if asked."""

from collections.abc import Callable, Sequence
from typing import Any

from sklearn.utils.parallel import Parallel, delayed

from topiclab.progress import progress


def run_fits(fit: Callable[..., Any], jobs: Sequence[tuple], n_jobs: int | None) -> list[Any]:
    """`fit(*job)` for each job, in order. Each has its own seed, so `n_jobs` changes no result."""
    results = Parallel(n_jobs, return_as="generator")(delayed(fit)(*job) for job in jobs)
    return list(progress(results, "Fits", len(jobs)))


def seeds_from(first: int, n: int) -> list[int]:
    """n consecutive seeds."""
    return [(first + step) % 2**32 for step in range(n)]
