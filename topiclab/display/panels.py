"""Small panels that share their axes."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import MaxNLocator

from topiclab.display.style import cut, plain_text

WIDTH = 7.5


def titled_panels(titles: Sequence[str], columns: int, height: float, **shared: Any) -> np.ndarray:
    """A grid with a panel of this height for each title. Returns the panels in a flat array."""
    columns = min(columns, len(titles))
    rows = -(-len(titles) // columns)
    size = (WIDTH, 0.5 + rows * height)
    _, grid = plt.subplots(
        rows, columns, figsize=size, squeeze=False, layout="constrained", **shared
    )
    axes, letters = grid.ravel()[: len(titles)], 78 // columns
    for ax in grid.flat[len(titles) :]:
        ax.remove()
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(fill(cut(title, 2 * letters), letters), loc="left", size=10, **plain_text())
        ax.spines[["top", "right"]].set_visible(False)
    for ax in axes[-columns:]:  # the lowest of each column, even in a ragged grid
        ax.tick_params(labelbottom=True)
    return axes


def label_axes(ax: Axes, x: str, y: str) -> None:
    """Label the figure that holds this panel."""
    ax.figure.supxlabel(x, size="medium", **plain_text())
    ax.figure.supylabel(y, ma="center", size="medium", **plain_text())


def time_ticks(ax: Axes, is_date: bool) -> None:
    """Few enough ticks for a narrow panel."""
    if is_date:
        locator = AutoDateLocator(minticks=2, maxticks=6)
        ax.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
