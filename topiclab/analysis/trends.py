"""Mean topic shares by period, with the periods that hold no documents left empty."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from topiclab.analysis.inputs import require_probabilities
from topiclab.models.covariates import as_numbers, column_of, holds_dates, is_quantity
from topiclab.models.probabilistic import ProbabilisticModel

CALENDAR = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
USUAL_PERIODS, MAX_PERIODS = 60, 100_000


def topics_over_time(model: ProbabilisticModel, time: str, period: Any = None) -> pd.DataFrame:
    """A row for each period: its number of `documents`, and their mean of `doc_topic_`.

    Every period from the first to the last has a row, labelled by its start. One with no
    documents has NaN for its shares. Empty documents are left out, and so, with a warning, are
    those with no time. This describes the corpus; for intervals, use `estimate_effect`.

    Args:
        model: Any fitted model but LSA.
        time: A column of the training metadata that holds dates or numbers.
        period: "day", "week", "month", "quarter" or "year" for dates, or a width for numbers.
            The default is the finest that gives at most about 60 periods.
    """
    require_probabilities(model, "topics_over_time")
    check_is_fitted(model)
    table, used = model.documents_, ~model.empty_documents()
    if time in table and (undated := used & table[time].isna().to_numpy()).any():
        warnings.warn(
            f"{undated.sum():,} documents have no {time!r}, and are left out.", stacklevel=2
        )
        used &= ~undated
    values = column_of(table[used], time)
    if not len(values) or not is_quantity(values):
        raise ValueError(
            f"{time!r} must hold dates or numbers. Convert it with pd.to_datetime or pd.to_numeric."
        )
    places, starts = periods(values, period)
    means = pd.DataFrame(model.doc_topic_[used], columns=model.get_feature_names_out())
    means = means.groupby(places).mean().reindex(range(len(starts)))
    means.insert(0, "documents", np.bincount(places))
    return means.set_axis(starts).rename_axis(time)


def periods(values: pd.Series, period: Any = None) -> tuple[np.ndarray, pd.Index]:
    """Each value's period, counting from 0, and the start of every period up to the last."""
    if not holds_dates(values):
        return _intervals(as_numbers(values, False), period)
    if period is not None and period not in CALENDAR:
        raise ValueError(f"For dates, period must be one of {list(CALENDAR)}, not {period!r}.")
    if isinstance(values.dtype, pd.DatetimeTZDtype):
        values = values.dt.tz_localize(None)  # a day is the writer's own day
    seconds = (as_numbers(values, True) * 86400).round().astype("datetime64[s]")
    dates = pd.DatetimeIndex(seconds)
    for unit in [CALENDAR[period]] if period else CALENDAR.values():
        own = dates.to_period(unit)
        places = own.asi8 - own.asi8.min()
        if places.max() < USUAL_PERIODS and _fills(places):
            break
    _require_few(places.max())
    return places, pd.period_range(own.min(), own.max()).to_timestamp()


def _intervals(x: np.ndarray, width: Any) -> tuple[np.ndarray, pd.Index]:
    if width is None:
        steps = np.diff(np.unique(x))
        least = max(np.ptp(x) / USUAL_PERIODS, steps.min()) if len(steps) else 1
        if len(steps) and np.allclose(steps / least, (steps / least).round()):
            width = least  # evenly spaced already, as elections are
        else:
            rounded = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
            width = rounded[rounded >= least * (1 - 1e-9)][0]
    if isinstance(width, str) or not 0 < width < np.inf:
        raise ValueError(f"For numbers, period must be a width above 0, not {width!r}.")
    places = np.floor((x / width).round(9))
    _require_few(np.ptp(places))
    starts = np.arange(places.min(), places.max() + 1) * width
    is_whole = (starts == starts.round()).all()
    return (places - places.min()).astype(int), pd.Index(starts.astype(int) if is_whole else starts)


def _fills(places: np.ndarray) -> bool:
    """Whether periods this short suit the dates. Yearly dates would leave most months empty."""
    steps = np.diff(np.unique(places))
    return not len(steps) or steps.min() == 1


def _require_few(n_periods: float) -> None:
    if n_periods > MAX_PERIODS:
        raise ValueError(f"That makes over {MAX_PERIODS:,} periods. Use a longer period.")
