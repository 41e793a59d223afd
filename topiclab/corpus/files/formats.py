"""Workbooks, JSON and Parquet, each as a plain table."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import pandas as pd

from topiclab.corpus.files.columns import (
    HEADER_ROWS,
    as_table,
    filled,
    find_header,
    names_column,
    spelling,
    tidy,
)
from topiclab.corpus.files.raw import require_size

ESCAPED_CONTROL = re.compile("_x00([01][0-9A-Fa-f])_")  # as xlsx stores a carriage return


def read_excel(path: Path, text: str | None, sheet: str | None) -> pd.DataFrame:
    """The worksheet that has the text column, with each formula's last saved value."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
            require_size(sum(part.file_size for part in ZipFile(file).infolist()), path)
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            for each in sheets:
                each.reset_dimensions()  # some programs record a size that cuts rows off
            rows = list(_cells(_choose(sheets, text, sheet)))
    except (BadZipFile, KeyError, ParseError):
        raise ValueError(
            f"{path.name} is damaged, has a password, or is not a workbook. Save it again as xlsx."
        ) from None
    top = find_header(rows, text)
    return as_table(rows[top], rows[top + 1 :], text) if rows else pd.DataFrame()


def _choose(sheets: list[Any], text: str | None, name: str | None) -> Any:
    if name is not None:
        found = [each for each in sheets if spelling(each.title) == spelling(name)]
    else:
        tops = {each: list(islice(_cells(each), HEADER_ROWS)) for each in sheets}
        heads = {each: rows[find_header(rows, text)] for each, rows in tops.items() if rows}
        found = [each for each, header in heads.items() if names_column(header, text)]
        found = found or list(heads)[:1] or sheets[:1]
    if len(found) != 1:
        raise ValueError(f"Name the sheet to read: one of {[s.title for s in found or sheets]}.")
    return found[0]


def _cells(sheet: Any) -> Any:
    return filter(filled, ([_shown(cell) for cell in row] for row in sheet.iter_rows()))


def _shown(cell: Any) -> Any:
    if cell.data_type == "e":  # such as #NAME?
        return None
    if isinstance(cell.value, str):
        return ESCAPED_CONTROL.sub(lambda match: chr(int(match.group(1), 16)), cell.value)
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format):  # 1, shown as 001
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value


def read_json(content: str) -> pd.DataFrame:
    """One object a line, or one array of objects."""
    is_array = content.lstrip().startswith("[")
    records = json_records([content] if is_array else content.split("\n"))
    return pd.DataFrame(list(records), dtype=object)


def json_records(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    """The objects on these lines. A key keeps the spelling in which it first came."""
    spelled: dict[str, str] = {}
    for number, line in enumerate(lines):
        try:
            found = json.loads(line) if line.strip() else []
        except (json.JSONDecodeError, RecursionError) as error:
            where = number + getattr(error, "lineno", 1)
            raise ValueError(f"Line {where} is not valid JSON. Give one object a line.") from None
        for record in found if isinstance(found, list) else [found]:
            if not isinstance(record, dict):
                raise ValueError(f'Line {number + 1} must hold an object, like {{"text": "…"}}.')
            keys = [spelled.setdefault(spelling(key), tidy(key)) for key in record]
            keys = keys if len(set(keys)) == len(keys) else list(map(tidy, record))
            yield dict(zip(keys, record.values(), strict=True))


def read_parquet(path: Path) -> pd.DataFrame:
    """The table, with any index that pandas stored by name as a column."""
    from pyarrow import ArrowException, parquet

    try:
        about = parquet.read_metadata(path)
        groups = map(about.row_group, range(about.num_row_groups))
        require_size(sum(group.total_byte_size for group in groups), path)
        table = pd.read_parquet(path, dtype_backend="numpy_nullable")
    except ArrowException as error:
        raise ValueError(f"{path.name} is not a readable Parquet file: {error}") from None
    is_new = all(name and name not in table for name in table.index.names)
    return table.reset_index(drop=not is_new).astype(object).rename(columns=tidy)
