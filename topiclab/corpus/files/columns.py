"""Finding a table's header, and a column by the name that a person would type."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from statistics import median
from typing import Any

import pandas as pd

HEADER_ROWS = 100  # how far down a header may be
Rows = Sequence[Sequence[Any]]


def tidy(name: Any) -> str:
    """A column's name, composed and without stray spaces."""
    return "" if name is None else " ".join(unicodedata.normalize("NFC", str(name)).split())


def spelling(name: Any) -> str:
    """What two names have in common if they differ only in case, spaces and underscores."""
    return tidy(name).casefold().replace(" ", "").replace("_", "")


def find_column(name: str, columns: Iterable[str]) -> str:
    """The one column with this name."""
    columns = list(columns)
    found = [column for column in columns if spelling(column) == spelling(name)]
    found = [column for column in found if column == tidy(name)] or found
    if len(found) > 1:
        raise ValueError(f"{len(found)} columns are called {name!r}. Rename all but one.")
    if not found:
        shown = [column[:40] for column in columns[:50]]
        raise ValueError(f"There is no column {name!r}. The columns are {shown}.")
    return found[0]


def filled(row: Sequence[Any]) -> list[int]:
    """The places of the cells that are not blank."""
    return [i for i, cell in enumerate(row) if cell is not None and str(cell).strip()]


def names_column(row: Sequence[Any], text: str | None) -> bool:
    """Whether a row has the text column's name in it."""
    return text is not None and spelling(text) in {spelling(c) for c in row if len(str(c)) < 200}


def find_header(rows: Rows, text: str | None) -> int:
    """The first row that names the text column or, to list the real names, the first full row."""
    widths = [len(filled(row)) for row in rows[:HEADER_ROWS]]
    naming = [i for i in range(len(widths)) if names_column(rows[i], text)]
    if naming:
        # A title may be the column's name, but it stands alone above wider rows.
        top = next((i for i in naming if widths[i] > 1), naming[0])
        top = top if median(widths[top:]) > 1 else naming[0]
        # And the name may be a mere value, below the real header and rows as wide as its own.
        as_wide = sum(width >= max(widths[top], 2) for width in widths[:top])
        if as_wide < (1 if widths[top] > 2 else 3):
            return top
    return next((i for i, width in enumerate(widths) if width > max(widths) / 2), 0)


def as_table(header: Sequence[Any], rows: Rows, text: str | None) -> pd.DataFrame:
    """Rows under their column names. Columns with neither a name nor a value are dropped."""
    columns = enumerate(zip_longest(header, *rows), start=1)
    kept = [(tidy(c[0]) or f"column {i}", c[1:]) for i, c in columns if tidy(c[0]) or filled(c)]
    names = [name for name, _ in kept]
    if text is not None:
        find_column(text, names)
    repeats = pd.Series(names).groupby(names).cumcount() if names else []
    unique = [f"{name} ({n + 1})" if n else name for name, n in zip(names, repeats, strict=True)]
    cells = [pd.Series(column, dtype=object) for _, column in kept]
    return pd.DataFrame(dict(zip(unique, cells, strict=True)))
