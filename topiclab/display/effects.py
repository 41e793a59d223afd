"""Drawing the table that `estimate_effect` returns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from topiclab.analysis.comparisons import ON_CURVE
from topiclab.display.panels import label_axes, time_ticks, titled_panels
from topiclab.display.plots import MAX_PANELS
from topiclab.display.style import cut, plain_text, topic_color

POINTS = "difference in share (percentage points)"
KEY: dict[str, dict[str, Any]] = {
    "significant": {"marker": "o"},
    "not significant": {"marker": "o", "markerfacecolor": "white"},
    "does not recur": {"marker": "x"},
    "one seed": {"marker": "|", "markersize": 5},
}


def plot_effects(effects: pd.DataFrame, topics: Sequence[int] | None = None) -> np.ndarray:
    """Estimates and their intervals, in percentage points, with a tick for each seed's estimate.

    Categories and numbers get a panel for each term. A `Smooth` gets a panel for each topic,
    with an interval at each value that was estimated and none in between. `topics` chooses which
    to draw, and any other selection of the table's rows can be passed too.
    """
    if not isinstance(effects, pd.DataFrame) or not {"term", "lower"} <= set(effects):
        raise ValueError("Pass the table that estimate_effect returned.")
    if topics is not None:
        effects = effects[effects["topic"].isin(np.ravel(topics))]
    on_curve = effects["term"].str.endswith(ON_CURVE)
    if on_curve.any() and effects["covariate"].nunique() > 1:
        raise ValueError('Draw a Smooth by itself: effects[effects["covariate"] == "its name"].')
    n_topics, n_terms = effects["topic"].nunique(), effects.loc[~on_curve, "term"].nunique()
    if not 0 < n_topics <= MAX_PANELS or n_terms > MAX_PANELS:
        raise ValueError(f"Select 1 to {MAX_PANELS} of the table's topics, and of its terms.")
    axes = _curves(effects) if on_curve.any() else _forests(effects)
    shown = [*_marks(effects).unique(), *([] if on_curve.any() else ["one seed"])]
    key = [Line2D([], [], color="#333333", ls="", label=m, **KEY[m]) for m in KEY if m in shown]
    axes[0].figure.legend(handles=key, loc="outside upper right", ncols=4, frameon=False)
    return axes


def _forests(effects: pd.DataFrame) -> np.ndarray:
    terms = effects.groupby("term", sort=False)
    order = effects.sort_values("estimate" if len(terms) == 1 else "topic", kind="stable")
    order = order.drop_duplicates("topic")
    titles = [term for term, _ in terms]
    if len(titles) > 2 and effects["covariate"].nunique() == 1:
        titles = [title.removeprefix(f"{effects['covariate'].iloc[0]}: ") for title in titles]
    axes = titled_panels(titles, 3, 0.7 + 0.24 * len(order), sharex=True, sharey=True)
    for ax, (_, rows) in zip(axes, terms, strict=True):
        y = pd.Index(order["topic"]).get_indexer(rows["topic"])
        colors = [topic_color(k) for k in rows["topic"]]
        ax.axvline(0, color="gray", lw=0.8)
        ax.hlines(y, 100 * rows["lower"], 100 * rows["upper"], colors=colors, lw=2)
        seeds = 100 * rows.filter(regex="^seed_").to_numpy(float)
        ax.plot(
            seeds.ravel(),
            y.repeat(seeds.shape[1]) + 0.33,  # below the line, clear of the estimate's mark
            ls="",
            color="#333333",
            alpha=0.6,
            **KEY["one seed"],
        )
        _draw_marks(
            ax, 100 * rows["estimate"].to_numpy(), y, rows, size=32 if len(axes) == 1 else 16
        )
        ax.set_yticks(
            range(len(order)), [cut(label, 28) for label in _labels(order)], **plain_text()
        )
        ax.set_ylim(len(order) - 0.4, -0.6)
    label_axes(axes[0], POINTS, "topic")
    return axes


def _curves(effects: pd.DataFrame) -> np.ndarray:
    topics = effects.groupby("topic")
    titles = _labels(effects.sort_values("topic").drop_duplicates("topic"))
    axes = titled_panels(titles, 3, 1.8, sharex=True)
    for ax, (k, rows) in zip(axes, topics, strict=True):
        x = pd.Index(rows["value"].tolist())
        ax.axhline(0, color="gray", lw=0.8)
        ax.vlines(x, 100 * rows["lower"], 100 * rows["upper"], color=topic_color(k), alpha=0.5)
        _draw_marks(ax, x, 100 * rows["estimate"].to_numpy(), rows, size=10)
        time_ticks(ax, isinstance(x, pd.DatetimeIndex))
    label_axes(
        axes[0], str(effects["covariate"].iloc[0]), "difference from the mean\n(percentage points)"
    )
    return axes


def _draw_marks(ax: Axes, x: Any, y: np.ndarray, rows: pd.DataFrame, size: int) -> None:
    marks, colors = _marks(rows).to_numpy(), np.array([topic_color(k) for k in rows["topic"]])
    for mark in dict.fromkeys(marks):
        own = marks == mark
        hollow = {"facecolors": "white", "edgecolors": colors[own]}
        paint = hollow if mark == "not significant" else {"c": colors[own]}
        ax.scatter(x[own], y[own], size, marker=KEY[mark]["marker"], zorder=3, **paint)


def _marks(rows: pd.DataFrame) -> pd.Series:
    marks = rows["significant"].map({True: "significant", False: "not significant"})
    return marks.where(rows["recurs"].astype("boolean").fillna(True), "does not recur")


def _labels(rows: pd.DataFrame) -> list[str]:
    return [f"{k}: {name}" for k, name in zip(rows["topic"], rows["name"], strict=True)]
