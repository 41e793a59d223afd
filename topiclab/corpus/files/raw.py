"""A file's text, within a limit on its size."""

import gzip
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

MAX_BYTES = 2 * 1024**3
ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]  # left to itself, it misreads short files


def require_size(n_bytes: int, path: Path) -> None:
    """Refuse what would not fit in memory once it is tokenised."""
    if n_bytes > MAX_BYTES:
        limit = f"{MAX_BYTES / 1024**3:g} GiB"
        raise ValueError(f"{path.name} holds more than the limit of {limit}. Use stream_corpus.")


def read_text(path: Path, encoding: str | None) -> str:
    """The decoded file, with "\\n" at the end of each line. A `.gz` file is unpacked."""
    require_size(path.stat().st_size, path)
    content = _unpack(path) if path.suffix.lower() == ".gz" else path.read_bytes()
    if encoding is None:
        # Its default sample is so small that it can miss every ’ of a CP1252 file, and say CP949.
        match = from_bytes(content, steps=16, chunk_size=16_384, cp_isolation=ENCODINGS).best()
        encoding = match.encoding if match else None
    mend = "Name its encoding, or save it as UTF-8."
    if not encoding:
        raise ValueError(f"{path.name} is not text in UTF-8, UTF-16, CP949 or CP1252. {mend}")
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{path.name} cannot be read as {encoding}: {error}. {mend}") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _unpack(path: Path) -> bytes:
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path.name} cannot be unpacked: {error}.") from None
    require_size(len(content), path)
    return content
