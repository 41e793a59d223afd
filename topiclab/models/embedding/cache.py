"""Embeddings kept on disk, under a hash of the encoder and the text. No text is stored."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path


def cache_file() -> Path:
    """In `TOPICLAB_CACHE` if that is set. It is not beside the corpora, which a class may share."""
    folder = os.environ.get("TOPICLAB_CACHE") or user_cache_path("topiclab-embeddings")
    return Path(folder).expanduser() / "embeddings.sqlite"


def recall(keys: list[bytes]) -> dict[bytes, np.ndarray]:
    """Those of these embeddings that are stored."""
    found = {}
    with suppress(OSError, sqlite3.Error), _opened() as table:  # losing it costs only time
        for key in keys:
            for (vector,) in table.execute("SELECT vector FROM embeddings WHERE key = ?", [key]):
                found[key] = np.frombuffer(vector, "<f4")
    return found


def remember(vectors: dict[bytes, np.ndarray]) -> None:
    """Store these embeddings, if the cache can be written."""
    rows = ((key, vector.astype("<f4").tobytes()) for key, vector in vectors.items())
    with suppress(OSError, sqlite3.Error), _opened() as table:
        table.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    path = cache_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)  # an embedding gives away much of its text
    with closing(sqlite3.connect(path)) as table, table:
        table.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB)")
        yield table
