"""The progress bar that all long work shows."""

import os
from collections.abc import Iterable
from multiprocessing import parent_process
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `steps`, with a bar once a second has passed. `TQDM_DISABLE=1` hides it."""
    in_worker = parent_process() is not None  # its bar would overwrite its parent's
    hidden = in_worker or bool(os.environ.get("TQDM_DISABLE"))
    return tqdm(steps, desc=label, total=total, delay=1, leave=False, disable=hidden)
