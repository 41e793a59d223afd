"""Running independent pieces of work on all cores. Compiled loops let go of Python's lock."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, TypeVar

from joblib import cpu_count

T = TypeVar("T")
Steps = Generator[None, None, T]  # work that pauses between its steps, and returns a T


def n_threads() -> int:
    """All cores, or fewer if `OMP_NUM_THREADS` says so, as it does in joblib's workers."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(limit)) if limit.isdigit() else cpu_count()


def in_threads(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Yield `work(item)` for each item, in order, with only a few in hand at a time.

    Work that is a generator is abandoned at its next pause if the caller stops, as on Ctrl-C.
    """
    stopped, n = Event(), n_threads()

    def finish(item: Any) -> Any:
        steps = work(item)
        if not isinstance(steps, Generator):
            return steps
        try:
            while not stopped.is_set():
                next(steps)
        except StopIteration as end:
            return end.value

    with ThreadPoolExecutor(n) as pool:
        try:
            running = []
            for item in items:
                running.append(pool.submit(finish, item))
                if len(running) > n:
                    yield running.pop(0).result()
            yield from (future.result() for future in running)
        finally:
            stopped.set()
