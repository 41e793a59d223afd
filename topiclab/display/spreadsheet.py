"""Tables as CSV files that Excel opens safely."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from topiclab.atomic import PathName, replacing

# A spreadsheet whose separator is not the comma starts a cell after ; or a tab or line break.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "\xa0]*[=+\-@＝＋－＠])""")


def write_csv(table: pd.DataFrame, path: PathName) -> None:
    """Write a table and its index as UTF-8 with a byte-order mark, so that Excel shows Hangul.

    Text that a spreadsheet would run as a formula, such as `=1+1`, gets an apostrophe in front.
    """
    if Path(path).suffix.lower() not in (".csv", ".txt"):
        raise ValueError(f"This writes CSV, so the name should end in .csv, unlike {path}.")
    flat = table.reset_index(allow_duplicates=True)
    cells = [
        c if c.dtype.kind in "biufmM" else pd.Series(map(_inert, c), dtype=object)
        for _, c in flat.items()
    ]
    safe = pd.concat(cells, axis=1).set_axis([_inert(name) for name in flat], axis=1)
    with replacing(path) as file:
        safe.to_csv(file, index=False, encoding="utf-8-sig", lineterminator="\r\n")


def _inert(cell: Any) -> Any:
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
