"""The differences that are reported for each kind of covariate."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topiclab.analysis.regression import Regression
from topiclab.models.covariates import (
    Category,
    Curve,
    Design,
    Number,
    as_list,
    as_numbers,
    column_of,
)

CURVE_POINTS = 40
ON_CURVE = " vs the mean of all"
DAYS_A_YEAR = 365.25


class Comparison(NamedTuple):
    """A difference between two rows of one covariate's terms."""

    term: str
    value: Any  # the category, or the point on a curve
    difference: np.ndarray


def plan_comparisons(
    data: pd.DataFrame,
    covariates: Any,
    controls: Any = (),
    baseline: Any = None,
    units: np.ndarray | None = None,
) -> tuple[Regression, list[tuple[Any, Comparison, np.ndarray]]]:
    """The regression, and each comparison with its column and its vector over all the terms."""
    reported = as_list(covariates)
    if not reported or not len(data):
        raise ValueError(f"Name a covariate that has values. The columns are {list(data.columns)}.")
    design = Design(reported + as_list(controls), data)
    coders = design.coders[: len(reported)]
    levels = [v for coder in coders if isinstance(coder, Category) for v in coder.levels.tolist()]
    if baseline is not None and baseline not in levels:
        raise ValueError(f"baseline={baseline!r} is not one of the categories {levels[:20]}.")
    regression = Regression(design.encode(data), np.arange(len(data)) if units is None else units)
    terms, start = [], 1
    for coder in coders:
        is_own = isinstance(coder, Category) and baseline in coder.levels.tolist()
        values = column_of(data, coder.column)
        for comparison in _comparisons(coder, values, baseline if is_own else None):
            difference = np.zeros(len(design.terms))
            difference[start : start + len(coder.terms)] = comparison.difference
            if not regression.determines(difference):
                raise ValueError(
                    f"The effect of {coder.column!r} cannot be told apart from the other "
                    "covariates, which fix it. Leave one out; to nest documents, use groups=."
                )
            terms.append((coder.column, comparison, difference))
        start += len(coder.terms)
    return regression, terms


def _comparisons(
    coder: Category | Number | Curve, values: pd.Series, baseline: Any
) -> Iterator[Comparison]:
    """Categories against a baseline, a number's slope, or points of a curve against its mean."""
    name = coder.column
    if values.nunique() < 2:
        raise ValueError(f"Every document has the same {name!r}, so there is nothing to compare.")
    if isinstance(coder, Category):
        yield from _categories(coder, values, baseline)
    elif isinstance(coder, Number):
        unit, step = ("a year later", DAYS_A_YEAR) if coder.is_date else ("one more", 1)
        yield Comparison(f"{name}: {unit}", None, np.array([step / coder.scale]))
    else:
        coded = coder.encode(values)
        for row in _spread_over(as_numbers(values, coder.is_date)):
            value = pd.Timestamp(values.iloc[row]) if coder.is_date else float(values.iloc[row])
            label = str(value).removesuffix(" 00:00:00").removesuffix(".0")
            yield Comparison(f"{name}: {label}{ON_CURVE}", value, coded[row] - coded.mean(axis=0))


def _categories(coder: Category, values: pd.Series, baseline: Any) -> Iterator[Comparison]:
    levels, sizes = coder.levels.tolist(), coder.encode(values).sum(axis=0)
    if baseline is None and len(levels) == 2:
        baseline = levels[0]
    rows = np.eye(len(levels))
    for level, row in zip(levels, rows, strict=True):
        if baseline is None:
            rest = sizes * (1 - row)
            yield Comparison(f"{coder.column}: {level} vs the rest", level, row - rest / rest.sum())
        elif level != baseline:
            difference = row - rows[levels.index(baseline)]
            yield Comparison(f"{coder.column}: {level} vs {baseline}", level, difference)


def _spread_over(x: np.ndarray) -> np.ndarray:
    """Rows that span x evenly. They are real documents, so no point falls in a gap."""
    distinct, rows = np.unique(x, return_index=True)
    if len(distinct) <= CURVE_POINTS:
        return rows
    grid = np.linspace(distinct[0], distinct[-1], CURVE_POINTS)
    return rows[np.unique(np.interp(grid, distinct, np.arange(len(distinct))).round().astype(int))]
