"""CSV and its relatives. A row that would slip out of line is refused, never patched."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pandas as pd

from topiclab.corpus.files.columns import HEADER_ROWS, as_table, filled, find_header, names_column

ONE_COLUMN = "\x1f"  # a separator that no text holds
SEPARATORS = (",", "\t", ";", "|", ONE_COLUMN)
Line = tuple[int, list[str]]  # where a row starts, and its cells


def read_delimited(content: str, text: str | None) -> pd.DataFrame:
    """The table, by the separator that gives a header with the text column in it."""
    limit = csv.field_size_limit(2**31 - 1)
    try:
        start = content[:5_000_000]
        separator = max(SEPARATORS, key=lambda mark: _promise(start, mark, text))
        lines = _all_lines(content, separator, text)
    finally:
        csv.field_size_limit(limit)
    if not lines:
        return pd.DataFrame()
    header = lines[0][1]
    if text is None or names_column(header, text):
        _require_aligned(lines)
    table = as_table(header, [row for _, row in lines[1:]], text)
    table.attrs["separator"] = separator
    return table


def _lines(
    content: str, separator: str, strict: bool = True, quoted: bool = True
) -> Iterator[Line]:
    reader = csv.reader(
        io.StringIO(content),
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
            _require_aligned(plain)
        except ValueError:
            return parse(quoted=True)
        with suppress(ValueError):
            if len(lines := parse(quoted=True)) == len(plain):
                return lines
        return plain
    return parse(quoted=True)


def _require_aligned(lines: list[Line]) -> None:
    """Refuse rows that a bare separator or line break has cut. Empty last cells may be left off."""
    width, before = len(lines[0][1]), 0
    for number, row in lines[1:]:
        # Spare cells must be blank, and on every row, as when each line ends with the separator.
        is_long = len(row) > width and (
            any(map(str.strip, row[width:])) or before not in (0, len(row))
        )
        if before > width >= len(row):
            (number, row), is_long = lines[1], True
        is_rest = len(row) < width and (len(row) == 1 or before + len(row) == width + 1)
        if is_long or is_rest:
            cause = "the separator" if is_long else "a line break"
            raise ValueError(
                f"Line {number} has {len(row)} cells, and the header has {width}. If a cell holds "
                f"{cause}, put it in quotation marks; if the line is a note, delete it."
            )
        before = len(row)
