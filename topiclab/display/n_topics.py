"""`compare_n_topics`, and its plot."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from topiclab.analysis.n_topics import score_n_topics
from topiclab.corpus.corpus import Corpus
from topiclab.display.style import PALETTE

MEASURES = {
    "perplexity": "held-out perplexity (lower is better)",
    "coherence": "mean NPMI coherence",
    "exclusivity": "mean exclusivity",
    "recurring": "share of topics that recur",
}


def compare_n_topics(
    estimator: Any,
    corpus: Corpus,
    n_topics: Iterable[int],
    *,
    n_seeds: int = 3,
    test_size: float = 0.2,
    n_jobs: int | None = None,
    plot: bool = True,
) -> pd.DataFrame:
    """Fit each number of topics from several seeds, and tabulate and plot four measures.

    It picks no winner, since the measures disagree and none knows what the topics are for.

    Args:
        estimator: Any model but LSA. Its `random_state` is the first seed, and seeds the split.
        corpus: The documents. Every fit gets the same training part of them.
        n_topics: The numbers of topics to try.
        n_seeds: The number of fits of each.
        test_size: The share, or number, of documents held out.
        n_jobs: The number of fits to run at once, or -1 for all cores. The result is the same.
        plot: Whether to draw the table with `plot_n_topics`.

    Returns:
        A row for each fit, with `n_topics`, `seed`, held-out `perplexity`, the means of `coherence`
        and `exclusivity` as in `diagnostics`, and the share of its topics `recurring` in
        another seed's fit. `EmbeddingTopics` has NaN for its perplexity.
    """
    table = score_n_topics(estimator, corpus, n_topics, n_seeds, test_size, n_jobs)
    if plot:
        plot_n_topics(table)
    return table


def plot_n_topics(table: pd.DataFrame) -> np.ndarray:
    """Draw `compare_n_topics`'s table: a dot for each seed, and a line through their means."""
    _, axes = plt.subplots(2, 2, figsize=(7.2, 4.8), sharex=True, layout="constrained")
    by_size = table.groupby("n_topics")
    sizes = list(by_size.groups)
    for ax, (column, label) in zip(axes.flat, MEASURES.items(), strict=True):
        ax.plot(by_size[column].mean(), color=PALETTE[0])
        ax.plot(table["n_topics"], table[column], "o", color=PALETTE[0], alpha=0.5, ms=5)
        ax.set_title(label, loc="left")
        ax.set_xscale("log" if sizes[-1] >= 8 * sizes[0] else "linear")
        if len(sizes) <= 12:
            ax.set_xticks(sizes, map(str, sizes))
            ax.set_xticks([], minor=True)
        ax.spines[["top", "right"]].set_visible(False)
    plt.setp(axes[1], xlabel="number of topics")
    axes[1, 1].set_ylim(-0.05, 1.05)
    return axes.ravel()
