"""Writing a file so that a failure leaves the old one as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

PathName = str | os.PathLike[str]


@contextmanager
def replacing(path: PathName) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, and move it into place if the block ends without an error."""
    target = Path(path).expanduser().resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise OSError(f"Cannot write {path}: name a file, in a folder that exists.")
    with TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        draft = Path(scratch, target.name)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)  # a private file stays private
        draft.replace(target)
