"""CSV and its relatives. A row that would slip out of line is refused, never patched."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import TextIO

import pandas as pd

from topiclab.corpus.files.columns import (
    HEADER_ROWS,
    as_table,
    filled,
    find_column,
    find_header,
    names_column,
    tidy,
)

ONE_COLUMN = "\x1f"  # a separator that no text holds
SEPARATORS = (",", "\t", ";", "|", ONE_COLUMN)
SAMPLE = 5_000_000  # characters, from which the separator is chosen
Line = tuple[int, list[str]]  # where a row starts, and its cells


def read_delimited(content: str, text: str | None) -> pd.DataFrame:
    """The table, by the separator that gives a header with the text column in it."""
    with _long_cells():
        separator = _separator(content[:SAMPLE], text)
        lines = _all_lines(content, separator, text)
    if not lines:
        return pd.DataFrame()
    header = lines[0][1]
    is_header = text is None or names_column(header, text)
    rows = list(_aligned(lines[1:], len(header))) if is_header else []
    table = as_table(header, rows, text)
    table.attrs["separator"] = separator
    return table


def stream_delimited(file: TextIO, text: str) -> Iterator[str]:
    """The text column's cells, without ever holding the whole file."""
    with _long_cells():
        start = file.readlines(SAMPLE)
        lines = _lines(chain(start, file), _separator("".join(start), text))
        top = list(islice(lines, HEADER_ROWS))
        (_, header), *below = top[find_header([row for _, row in top], text) :] or [(0, [])]
        names = list(map(tidy, header))
        column = names.index(find_column(text, names))
        for row in _aligned(chain(below, lines), len(header)):
            yield row[column] if column < len(row) else ""


@contextmanager
def _long_cells() -> Iterator[None]:
    limit = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(limit)


def _separator(start: str, text: str | None) -> str:
    return max(SEPARATORS, key=lambda mark: _promise(start, mark, text))


def _lines(
    content: str | Iterable[str], separator: str, strict: bool = True, quoted: bool = True
) -> Iterator[Line]:
    reader = csv.reader(
        io.StringIO(content) if isinstance(content, str) else content,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    number = 1
    try:
        for row in reader:
            if any(map(str.strip, row)) or (row == [""] and separator == ONE_COLUMN):
                yield number, row
            number = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"The row at line {number} has a quotation mark that is not closed where its cell "
            'ends. Inside a quoted cell, write " twice.'
        ) from None


def _promise(content: str, separator: str, text: str | None) -> tuple[bool, float]:
    """How well a separator does: whether it finds the text column, and how many others."""
    rows = [row for _, row in islice(_lines(content, separator, strict=False), HEADER_ROWS)]
    header = rows[find_header(rows, text)] if rows else []
    is_named = names_column(header, text)
    width = len(filled(header))
    if not is_named:  # so that commas in the texts do not pass for a header
        width *= sum(len(row) == len(header) for row in rows) > len(rows) / 2
    return is_named, width + (separator == ONE_COLUMN) / 2


def _all_lines(content: str, separator: str, text: str | None) -> list[Line]:
    """The header and the rows below it."""

    def parse(quoted: bool) -> list[Line]:
        lines = list(_lines(content, separator, quoted=quoted))
        return lines[find_header([row for _, row in lines[:HEADER_ROWS]], text) :]

    if separator == "\t" and '"' in content:
        # Many programs write tabs with no quoting at all. Then each line is one row.
        plain = parse(quoted=False)
        try:
            list(_aligned(plain[1:], len(plain[0][1])))
        except ValueError:
            return parse(quoted=True)
        with suppress(ValueError):
            if len(lines := parse(quoted=True)) == len(plain):
                return lines
        return plain
    return parse(quoted=True)


def _aligned(lines: Iterable[Line], width: int) -> Iterator[list[str]]:
    """Refuse rows that a bare separator or line break has cut. Empty last cells may be left off."""
    last, before = 0, 0  # the line and the length of the row above
    for number, row in lines:
        # Spare cells must be blank, and on every row, as when each line ends with the separator.
        if before > width >= len(row):
            number, size = last, before
        else:
            size = len(row)
        is_long = size > width and (any(map(str.strip, row[width:])) or before not in (0, len(row)))
        if is_long or (size < width and (size == 1 or before + size == width + 1)):
            cause = "the separator" if is_long else "a line break"
            raise ValueError(
                f"Line {number} has {size} cells, and the header has {width}. If a cell holds "
                f"{cause}, put it in quotation marks; if the line is a note, delete it."
            )
        last, before = number, size
        yield row
