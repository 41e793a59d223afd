"""Turning metadata into the rows of numbers that a regression takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_scalar
from scipy.sparse import issparse
from sklearn.preprocessing import SplineTransformer

from topiclab.models.checks import require_count

MAX_TERMS = 2000
NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
DEGREES = {"linear": 1, "cubic": 3}
EPOCH, DAY = pd.Timestamp(0, tz="UTC"), pd.Timedelta(days=1)


@dataclass(frozen=True)
class Smooth:
    """A number or date whose effect follows a curve. Beyond the end knots, the curve is level.

    Args:
        column: The metadata column.
        knots: How many knots to space evenly over the training values, or a list of them.
        kind: "linear" joins the knots with straight lines. "cubic" uses B-splines.
    """

    column: str
    knots: int | Sequence[Any] = 8
    kind: str = "linear"


class Category:
    """One column of zeros and ones for each category."""

    def __init__(self, values: pd.Series) -> None:
        self.column = values.name
        self.levels = pd.Index(pd.Categorical(values).remove_unused_categories().categories)
        if len(values) >= 20 and len(self.levels) > 0.9 * len(values):
            raise ValueError(
                f"Covariate {self.column!r} has a category for nearly every document. If it holds "
                "dates or numbers as text, convert it with pd.to_datetime or pd.to_numeric."
            )
        self.terms = [f"{self.column}[{level}]" for level in self.levels]

    def encode(self, values: pd.Series) -> np.ndarray:
        codes = pd.Index(self.levels, dtype=object).get_indexer(values.astype(object))
        known = ", ".join(map(repr, self.levels[:10].tolist()))
        _refuse(values, codes < 0, f"a category that training never saw. Use one such as {known}")
        return np.eye(len(self.levels))[codes]


class Number:
    """A number or date, in standard deviations from its training mean, or else as given."""

    def __init__(self, values: pd.Series, scaled: bool = True) -> None:
        self.column, self.terms, self.is_date = values.name, [str(values.name)], holds_dates(values)
        x = as_numbers(values, self.is_date)
        self.mean = float(x.mean()) if scaled else 0.0
        self.scale = float(x.std()) if scaled and np.ptp(x) else 1.0

    def encode(self, values: pd.Series) -> np.ndarray:
        return (as_numbers(values, self.is_date)[:, None] - self.mean) / self.scale


class Curve:
    """A `Smooth` covariate: each value is shared among the knots around it."""

    def __init__(self, values: pd.Series, smooth: Smooth) -> None:
        self.column, self.is_date = values.name, holds_dates(values)
        x = as_numbers(values, self.is_date)
        if smooth.kind not in DEGREES:
            raise ValueError(f"Smooth's kind must be 'linear' or 'cubic', not {smooth.kind!r}.")
        if np.ndim(smooth.knots):
            self.knots = as_numbers(pd.Series(smooth.knots, name="knots"), self.is_date)
        else:
            require_count("knots", smooth.knots, least=2)
            self.knots = np.linspace(x.min(), x.max(), min(np.max(smooth.knots), MAX_TERMS))
        if len(self.knots) < 2 or (np.diff(self.knots) <= 0).any():
            raise ValueError(f"Smooth({self.column!r}) needs values that vary, and rising knots.")
        self.degree = DEGREES[smooth.kind]
        if self.degree > 1:
            labels = [f"spline {j}" for j in range(len(self.knots) + self.degree - 1)]
        elif self.is_date:
            labels = [
                f"{EPOCH + x * DAY:%Y-%m-%d %H:%M}".removesuffix(" 00:00") for x in self.knots
            ]
        else:
            labels = [f"{x:.10g}" for x in self.knots.round(6)]
        self.terms = [f"{self.column}[{label}]" for label in labels]

    def encode(self, values: pd.Series) -> np.ndarray:
        x = as_numbers(values, self.is_date).clip(self.knots[0], self.knots[-1])
        knots = self.knots[:, None]
        return SplineTransformer(degree=self.degree, knots=knots).fit(knots).transform(x[:, None])


class Design:
    """The coding of covariates, fixed by the training documents. Its first term is the intercept.

    `covariates` lists column names and `Smooth`s. With None, `data` is a raw feature matrix.
    """

    def __init__(self, covariates: Sequence[Any] | None, data: Any) -> None:
        self.is_raw = covariates is None
        table = self._as_table(data)
        self.coders: list[Category | Number | Curve] = []
        for covariate in table if covariates is None else covariates:
            is_curve = isinstance(covariate, Smooth)
            values = column_of(table, covariate.column if is_curve else covariate)
            if is_curve:
                self.coders.append(Curve(values, covariate))
            elif is_quantity(values) or self.is_raw:
                self.coders.append(Number(values, scaled=not self.is_raw))
            else:
                self.coders.append(Category(values))
        self.terms = ["intercept", *(term for coder in self.coders for term in coder.terms)]
        if len(self.terms) > MAX_TERMS:
            widest = max(self.coders, key=lambda coder: len(coder.terms)).column
            raise ValueError(
                f"The covariates make over {MAX_TERMS:,} terms, most of them from {widest!r}. "
                "Merge rare categories, or use fewer knots."
            )

    def encode(self, data: Any) -> np.ndarray:
        """The (documents, terms) matrix for a table, a dict of values, or a raw matrix."""
        table = self._as_table(data)
        if self.is_raw and table.shape[1] != len(self.coders):
            raise ValueError(
                f"Pass covariates=: a matrix of {len(self.coders)} features, as in fit."
            )
        names = [coder.column for coder in self.coders]
        if self.is_raw and set(table.columns) != set(names):
            table = table.set_axis(names, axis=1)  # one side has no labels, so go by position
        blocks = [coder.encode(column_of(table, coder.column)) for coder in self.coders]
        return np.hstack([np.ones((len(table), 1)), *blocks])

    def _as_table(self, data: Any) -> pd.DataFrame:
        if isinstance(data, Mapping):
            all_single = not any(np.ndim(value) for value in data.values())
            return pd.DataFrame(data, index=[0] if all_single else None)
        table = pd.DataFrame(data.toarray() if issparse(data) else data)
        return table.add_prefix("x") if isinstance(table.columns, pd.RangeIndex) else table


def as_list(covariates: Any) -> list[Any]:
    """One covariate, or several, as a list."""
    return [covariates] if isinstance(covariates, str | Smooth) else list(covariates)


def column_of(table: pd.DataFrame, name: Any) -> pd.Series:
    """A covariate's values, checked: one in each row, and none missing."""
    if name not in table:
        raise ValueError(
            f"The covariate {name!r} is missing: the columns are {list(table.columns)}. Add it to "
            "the Corpus's metadata, or pass it in covariates=."
        )
    values = table[name]
    if values.ndim > 1 or (values.dtype == object and not all(map(is_scalar, values))):
        raise ValueError(f"Covariate {name!r} must be one column, with one value in each row.")
    _refuse(values, values.isna(), "a missing value. Fill it in, or leave the row out")
    if isinstance(values.dtype, pd.PeriodDtype):
        return values.dt.to_timestamp()
    return values / DAY if values.dtype.kind == "m" else values


def is_quantity(values: pd.Series) -> bool:
    """Whether a column holds numbers or dates, and not categories."""
    is_category = isinstance(values.dtype, pd.CategoricalDtype)
    return not is_category and (infer_dtype(values) in NUMBERS or holds_dates(values))


def holds_dates(values: pd.Series) -> bool:
    """Whether a column holds dates, or their ISO spellings."""
    values = values.astype(object)
    kind = infer_dtype(values)
    if kind == "string":
        return bool(values.str.fullmatch(r"\d{4}-\d\d-\d\d([ T].*)?").any())
    return kind in ("datetime64", "datetime", "date")


def as_numbers(values: pd.Series, is_date: bool) -> np.ndarray:
    """Numbers as they are, and dates as days."""
    if is_date:
        dates = pd.to_datetime(values.astype(str), errors="coerce", format="ISO8601", utc=True)
        x = ((dates - EPOCH.as_unit("s")) / DAY).to_numpy(float, na_value=np.nan)
    elif holds_dates(values):
        x = np.full(len(values), np.nan)
    else:
        x = pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)
    expected = "a date such as 2019-04-03" if is_date else "a finite number"
    _refuse(values, ~np.isfinite(x), f"but it must be {expected}")
    return x


def _refuse(values: pd.Series, bad: Any, cause: str) -> None:
    if bad.any():
        row = int(np.argmax(bad))
        label, value = values.index[[row]].tolist()[0], values.iloc[[row]].tolist()[0]
        where = f"row {row}" if label == row else f"row {row} (id {label!r})"
        raise ValueError(f"Covariate {values.name!r} in {where} is {value!r}, {cause}.")
