"""Topics over time, beside the number of documents that each point rests on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from topiclab.analysis.trends import topics_over_time
from topiclab.display.panels import label_axes, time_ticks, titled_panels
from topiclab.display.plots import chosen_topics
from topiclab.display.style import topic_color
from topiclab.models.probabilistic import ProbabilisticModel


def plot_trends(
    model: ProbabilisticModel, time: str, period: Any = None, topics: Sequence[int] | None = None
) -> np.ndarray:
    """Draw `topics_over_time`: the documents in each period, then a panel for each topic.

    No line crosses a period that has no documents, and such periods are shaded. A point's area
    grows with its number of documents.
    """
    table = topics_over_time(model, time, period)
    documents, names = table.pop("documents").to_numpy(), model.topic_labels()
    topics = chosen_topics(topics, len(names))
    titles = ["documents in each period", *(f"{k}: {names[k]}" for k in topics)]
    axes = titled_panels(titles, 2 if len(topics) in (1, 3) else 3, 1.75, sharex=True)
    x = table.index.to_numpy()
    halves = np.diff(x) / 2
    axes[0].vlines(x, 0, documents, color="#555555", lw=min(6, max(0.5, 70 / len(x))))
    for ax, k in zip(axes[1:], topics, strict=True):
        shares = 100 * table.iloc[:, k].to_numpy()
        ax.plot(x, shares, color=topic_color(k), lw=1)
        ax.scatter(x, shares, 2 + 16 * documents / documents.max(), color=topic_color(k), lw=0)
    gaps = np.flatnonzero(np.diff(documents == 0)).reshape(-1, 2)  # the ends are never empty
    for ax in axes:
        for before, last in gaps:
            ax.axvspan(
                x[before] + halves[before], x[last] + halves[last], color="#e4e4e4", lw=0, zorder=0
            )
        ax.set_ylim(0, 1.1 * ax.dataLim.y1 or 1)
        time_ticks(ax, isinstance(table.index, pd.DatetimeIndex))
    shaded = " (shaded: no documents)" if len(gaps) else ""
    label_axes(axes[0], f"{time}{shaded}", "mean share (%)")
    axes[0].set_ylabel("documents")
    return axes
