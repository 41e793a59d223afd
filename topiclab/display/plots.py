"""Plots of any fitted model. Each returns its matplotlib axes."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sklearn.utils.validation import check_is_fitted

from topiclab.display.style import cut, plain_text, topic_color
from topiclab.models.base import TopicModel
from topiclab.models.checks import require_count
from topiclab.models.probabilistic import ProbabilisticModel
from topiclab.models.ranking import strongest

MAX_PANELS = 100
MAX_BARS = 40  # more documents than this are drawn as a band, without labels
MAX_SLICES = 2000  # about as many as a figure has pixels


def plot_top_words(
    model: TopicModel,
    n: int = 10,
    relevance: float = 1.0,
    topics: Sequence[int] | None = None,
    columns: int = 3,
) -> np.ndarray:
    """A bar chart of each topic's top words, in the order of `model.top_words(n, relevance)`.

    A bar is the word's probability in the topic, or for LSA its weight on the axis. `topics`
    chooses which to draw, up to 100, in rows of `columns` panels.
    """
    top = model.top_word_columns(n, relevance)
    topics = chosen_topics(topics, len(top))
    require_count("columns", columns)
    if isinstance(model, ProbabilisticModel):
        weights, quantity = model.topic_word_, "probability"
    else:
        weights, quantity = model.word_scores(), "weight"
    columns = min(columns, len(topics))
    rows, height = -(-len(topics) // columns), max(len(top[k]) for k in topics)
    size = (2.5 * columns, (0.9 + 0.2 * height) * rows)
    figure = plt.figure(figsize=size, layout="constrained")
    for place, k in enumerate(topics, start=1):
        ax = figure.add_subplot(rows, columns, place)
        positions = np.arange(len(top[k]))
        ax.barh(positions, weights[k, top[k]], color=topic_color(k))
        ax.set_yticks(positions, [cut(w, 20) for w in model.vocabulary_[top[k]]], **plain_text())
        ax.set_title(fill(cut(topic_label(model, k), 40), 20), loc="left", **plain_text())
        ax.set(xlabel=quantity, ylim=(height - 0.4, -0.6))
        ax.xaxis.set_major_locator(MaxNLocator(2))
        ax.tick_params(axis="y", length=0)
        ax.spines[["top", "right"]].set_visible(False)
    return np.array(figure.axes)


def plot_mixtures(
    model: TopicModel, documents: Any = None, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """The training documents' topic shares, stacked.

    `documents` lists ids, and is all of them by default. Up to 40 get a bar each, labelled by
    id or by the metadata column `label`. More are drawn as a band, sorted by strongest topic.
    Empty documents are left blank.
    """
    check_is_fitted(model)
    if not isinstance(model, ProbabilisticModel):
        raise ValueError("LSA's axes are signed, so they form no mixture. Use PLSA or LDA.")
    table = model.documents_
    rows = np.arange(len(table))
    if documents is not None:
        rows = table.index.get_indexer_for([documents] if np.isscalar(documents) else documents)
    if not len(rows) or (rows < 0).any():
        raise ValueError(f"documents must list training ids, such as {table.index[:2].tolist()}.")
    if label is not None and label not in table:
        raise ValueError(f"There is no column {label!r}. Choose from {list(table.columns)}.")
    theta = model.doc_topic_[rows] * ~model.empty_documents()[rows, None]
    if ax is None:
        height = 3.2 if len(rows) > MAX_BARS else 1.2 + 0.28 * len(rows)
        _, ax = plt.subplots(figsize=(7.5, height), layout="constrained")
    if len(rows) > MAX_BARS:
        handles = _draw_band(ax, theta)
    else:
        handles = _draw_bars(
            ax, theta, (table.index if label is None else table[label].array)[rows]
        )
    shown = np.sort(np.argsort(-theta.sum(axis=0), kind="stable")[:10])
    legend = ax.legend(
        [handles[k] for k in shown],
        [cut(topic_label(model, k), 24) for k in shown],
        title="topic" if len(shown) == len(handles) else "largest topics",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
    )
    plt.setp(legend.get_texts(), **plain_text())
    return ax


def _draw_bars(ax: Axes, theta: np.ndarray, labels: Any) -> list[Any]:
    positions, starts = np.arange(len(theta)), theta.cumsum(axis=1) - theta
    handles = [
        ax.barh(positions, share, left=starts[:, k], color=topic_color(k), edgecolor="white")
        for k, share in enumerate(theta.T)
    ]
    ax.set_yticks(positions, [cut(str(text), 36) for text in labels], **plain_text())
    ax.set(xlim=(0, 1), ylim=(len(theta) - 0.5, -0.5), xlabel="share of the document")
    return handles


def _draw_band(ax: Axes, theta: np.ndarray) -> list[Any]:
    order = np.lexsort((-theta.max(axis=1), strongest(theta)))
    drawn = np.linspace(0, len(order) - 1, min(len(order), MAX_SLICES)).round().astype(int)
    colors = [topic_color(k) for k in range(theta.shape[1])]
    handles = ax.stackplot(drawn, theta[order[drawn]].T, colors=colors, step="mid", linewidth=0)
    ax.set(xlim=(0, len(order) - 1), xlabel="documents, sorted by strongest topic")
    ax.set(ylim=(0, 1), ylabel="share of the document")
    return handles


def plot_history(model: TopicModel, ax: Axes | None = None, **line: Any) -> Axes:
    """The objective at each iteration of the fit. Other keywords go to `Axes.plot`."""
    check_is_fitted(model)
    if ax is None:
        _, ax = plt.subplots(figsize=(6.5, 3), layout="constrained")
    history = model.history_
    ax.plot(history.index, history, **{"marker": "." if len(history) < 30 else "", **line})
    ax.set(xlabel=history.index.name, ylabel=history.name)
    ax.yaxis.set_major_formatter("{x:,.10g}")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax


def chosen_topics(topics: Any, n_topics: int) -> list[int]:
    """The topics to draw: those named, or all."""
    chosen = list(range(n_topics) if topics is None else np.ravel(topics))
    if not 0 < len(chosen) <= MAX_PANELS or not set(chosen) <= set(range(n_topics)):
        raise ValueError(f"Pass topics=: 1 to {MAX_PANELS} numbers from 0 to {n_topics - 1}.")
    return chosen


def topic_label(model: TopicModel, topic: int) -> str:
    """The topic's number, and its name if it has one."""
    name = model.topic_names_[topic]
    return f"{topic}: {name}" if name else f"topic {topic}"
