"""Giving a column its type. Every format's cells pass through text, so all give one result."""

import json
import re
import unicodedata
import warnings
from typing import Any

import numpy as np
import pandas as pd

from topiclab.corpus.files.dates import DATE_AS_NUMBER, looks_like_date, parse_dates

MISSING = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"]  # among numbers or dates only
DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(date|timestamp)(?![a-z]))|Date$|날짜|(일자|일시|(등록|작성|게시|접수|발행)일)$"
)
# A leading zero or a sixteenth digit marks a code, which a number would spoil.
NUMBER = r"[-+]?(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}([{groups} \xa0\u202f]\d{{3}}){{1,4}})"
NUMBER += r"({point}\d+)?([eE][-+]\d{{1,3}})?"


def as_strings(column: pd.Series) -> pd.Series:
    """Each cell as composed (NFC) text, or missing."""
    return column.astype(object).map(_spelled, na_action="ignore").astype(object)


def _spelled(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, list | dict | np.ndarray):
        plain = value.tolist() if isinstance(value, np.ndarray) else value
        value = json.dumps(plain, ensure_ascii=False, default=str)
    text = str(value).replace("\r\n", "\n")
    return (
        text
        if text.isascii()
        else unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    )


def typed(column: pd.Series, is_time: bool, date_order: str | None, commas: bool) -> pd.Series:
    """The column as dates or numbers if all its values are, and otherwise as text.

    `is_time` insists on one of the two. `commas` says that 1,234 may be a decimal.
    """
    strings = as_strings(column).map(str.strip, na_action="ignore")
    strings = strings.astype(object).mask(strings == "")
    values = pd.Series(strings.dropna().unique(), dtype=object, name=column.name)
    values = values[~values.str.lower().isin(MISSING)]
    says_date = is_time or bool(DATE_NAME.search(column.name))
    is_coded = says_date and values.str.fullmatch(DATE_AS_NUMBER).all()
    numbers = None if is_coded else _numbers(values, commas)
    if len(values) and numbers is not None:
        found = strings.map(dict(zip(values, numbers, strict=True)))
        return found.astype("Int64") if found.hasnans and numbers.dtype.kind == "i" else found
    if is_time or len(values) and (is_coded or values[:200].map(looks_like_date).mean() > 0.5):
        try:
            dates = parse_dates(values, date_order)
        except ValueError as error:
            if is_time:
                raise
            warnings.warn(f"{error} The column is kept as text.", stacklevel=4)
        else:
            return strings.map(pd.Series(dates, values)).astype("datetime64[us]")
    else:
        _warn_of_slips(values, len(strings))
    return strings.infer_objects()


def _warn_of_slips(values: pd.Series, n_rows: int) -> None:
    """Point out the typing slip that makes numbers into text, or one category into two."""
    is_number = pd.to_numeric(values.str.replace(",", ""), errors="coerce").notna()
    folded = values.str.normalize("NFKC").str.casefold()
    if 0.5 < is_number.mean() < 1:
        slip = f"{values[~is_number].iloc[0]!r} is not a number, so the column is kept as text"
    elif len(values) <= n_rows / 3 and folded.duplicated().any():
        first, second = values[folded == folded[folded.duplicated()].iloc[0]][:2]
        slip = f"{first!r} and {second!r} count as different categories"
    else:
        return
    warnings.warn(f"In {values.name!r}, {slip}.", stacklevel=5)


def _numbers(values: pd.Series, commas: bool) -> pd.Series | None:
    readings = []
    for groups, point in [(",", "."), (".", ",")]:
        pattern = re.compile(NUMBER.format(groups=groups, point=re.escape(point)))
        if all(map(pattern.fullmatch, values)):
            plain = values.str.replace(rf"[{groups}\s]", "", regex=True).str.replace(point, ".")
            readings.append(pd.to_numeric(plain))
    if commas and len(readings) == 2 and not readings[0].equals(readings[1]):
        example = values[readings[0] != readings[1]].iloc[0]
        message = f"In {values.name!r}, {example} could be a decimal or thousands."
        warnings.warn(f"{message} The column is kept as text.", stacklevel=5)
        return None
    return readings[0] if readings else None
