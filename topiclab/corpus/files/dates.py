"""Dates as people spell them. The order of day and month is never guessed."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

import pandas as pd

ORDERS = ("dmy", "mdy", "ymd")
FIELDS = re.compile(
    r"(?P<date>\d{1,4}(?: ?[-./년월] ?\d{1,4}){1,2}|\d{8}|\d{6})"
    r" ?[.일월]? ?(?:\(\w+\)|.요일)?[T, ]*"
    r"(?:(?P<before>오전|오후)? ?(?P<h>[01]?\d|2[0-3])(?::|시 ?)?(?P<m>[0-5]\d)분?"
    r"(?:[: ]?(?P<s>[0-5]\d(?:\.\d+)?)초?)? ?(?P<after>[ap]m)? ?"
    r"(?:Z|UTC|[A-Z]{1,3}T)? ?(?:[-+]\d\d?(?::?\d\d)?)?)?",
    re.I,
)
SERIAL = r"[2-6]\d{4}(\.\d+)?"  # Excel's count of days, from 1954 to 2091
UNIX = r"1\d{9}(\d{3})?"  # seconds or milliseconds, from 2001 to 2033
YEAR_MONTH = r"(1[5-9]|20)\d\d\.?(0[1-9]|1[0-2])"
DATE_AS_NUMBER = rf"{YEAR_MONTH}([0-3]\d(\d{{6}})?)?|{SERIAL}|{UNIX}"
MONTH = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# pandas reads a month's name, but would supply a missing year from the clock.
NAMED_MONTH = re.compile(rf"(?=.*{MONTH}).*(?<![\d+-])\d{{4}}\b|\d\d?-{MONTH}-\d\d(\d\d)?\b", re.I)


def looks_like_date(value: str) -> bool:
    """Whether a value is surely meant as a date. 1.2.10 may be a version, and 3-1 a score."""
    if match := _fields(value):
        return bool(re.search(r"(?<!\d)(1[5-9]|20)\d\d|/.*/|년", match["date"]))
    return _with_named_month(value) is not None


def parse_dates(values: pd.Series, order: str | None) -> list[datetime]:
    """Read distinct values in the one order that fits them all. Times stay as on the clock."""
    orders = [order] if order else list(ORDERS)
    readings = []
    for value in values:
        found = _readings(value, orders)
        if not found:
            others = (
                f" in the order of the others, {' or '.join(orders)}" if len(orders) < 3 else ""
            )
            raise ValueError(f"In {values.name!r}, {value!r} is not a date{others}.")
        readings.append(found)
        orders = list(found)
    for value, found in zip(values, readings, strict=True):
        if len({found[each] for each in orders}) > 1:
            choices = " or ".join(f"{found[each]:%Y-%m-%d} ({each})" for each in orders)
            raise ValueError(
                f"In {values.name!r}, {value!r} could be {choices}, and no other row settles it. "
                "Say which with date_order= (--date-order)."
            )
    return [found[orders[0]] for found in readings]


def _readings(value: str, orders: list[str]) -> dict[str, datetime]:
    """What the value means under each order that can read it."""
    if re.fullmatch(SERIAL, value):
        elapsed = timedelta(seconds=round(86400 * float(value)))
        return dict.fromkeys(orders, datetime(1899, 12, 30) + elapsed)
    if re.fullmatch(UNIX, value):
        return dict.fromkeys(orders, datetime(1970, 1, 1) + timedelta(seconds=int(value[:10])))
    match = _fields(value)
    if not match:
        date = _with_named_month(value)
        return dict.fromkeys(orders, date) if date else {}
    digits, found = match["date"], {}
    parts = (
        [digits[:4], digits[4:6], digits[6:] or "1"]
        if digits.isdigit()
        else re.findall(r"\d+", digits)
    )
    if len(parts) == 2 and max(map(len, parts)) == 4:  # a month stands for its first day
        parts = [*sorted(parts, key=len, reverse=True), "1"]
    year_first = len(parts[0]) == 4 or "년" in digits
    for order in ["ymd"] if year_first else orders:
        with suppress(ValueError):
            field = dict(zip(order, parts, strict=True))
            day = datetime(_year(field["y"]), int(field["m"]), int(field["d"]))
            found[order] = day + _time(match)
    return dict.fromkeys(orders, found["ymd"]) if year_first and found else found


def _fields(value: str) -> re.Match[str] | None:
    return FIELDS.fullmatch(" ".join(value.split())) if len(value) < 60 else None


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _time(match: re.Match[str]) -> timedelta:
    hour, half = int(match["h"] or 0), (match["before"] or match["after"] or "").lower()
    if half:
        hour = hour % 12 + 12 * (half in ("오후", "pm"))
    return timedelta(hours=hour, minutes=int(match["m"] or 0), seconds=float(match["s"] or 0))


def _with_named_month(value: str) -> datetime | None:
    if len(value) < 50 and NAMED_MONTH.match(value):
        value = (
            re.sub(r"(?<=[a-z]-)\d\d\b", lambda short: str(_year(short[0])), value, flags=re.I)
            if value[0].isdigit()
            else value
        )
        with suppress(ValueError):
            return pd.Timestamp(value).tz_localize(None).to_pydatetime()
    return None
