"""Counting the contexts, whole documents or sliding windows, that hold a pair of words."""

import numpy as np
import pandas as pd

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import Counted
from topiclab.models.checks import require_count
from topiclab.models.kernels import exact


class Contexts:
    """Where some words occur. Contexts are numbered, and each word has a list of runs of them.

    Attributes:
        missing: Those of the words that occur nowhere.
    """

    def __init__(self, corpus: Corpus, words: list[str], window: int | None) -> None:
        wanted = pd.Index(words, dtype=object).unique()
        columns = pd.Index(corpus.counted.words, dtype=object).get_indexer(wanted)
        used = corpus.counted.counts.sum(axis=0)[columns] > 0
        found = (columns >= 0) & used
        self.words, self.missing = wanted[found], list(wanted[~found])
        self.runs: tuple[np.ndarray, ...]
        if window is None:
            by_word = corpus.counted.counts[:, columns[found]].tocsc()
            first = by_word.indices.astype(np.int64)
            self.runs, self.total = (by_word.indptr.astype(np.int64), first, first + 1), len(corpus)
        else:
            require_count("window", window, least=2)
            self.runs, self.total = _window_runs(corpus.counted, columns[found], int(window))

    def shares(self, words: list[str]) -> np.ndarray:
        """The share of the contexts that hold each pair of these words, less the missing ones."""
        rows = self.words.get_indexer(words)
        return _overlaps(*self.runs, rows[rows >= 0]) / self.total


def _window_runs(
    counted: Counted, columns: np.ndarray, window: int
) -> tuple[tuple[np.ndarray, ...], int]:
    """For each token of these words, the windows that hold it and no earlier copy of it."""
    if counted.sequence is None:
        raise ValueError(
            "This corpus was built from counts, so it has no word order. Omit window=, or build "
            "it with from_texts or from_tokens."
        )
    lengths = counted.counts.sum(axis=1)
    window = min(window, len(counted.sequence))
    n_windows = np.maximum(lengths - window + 1, 1)  # a short document is one window
    row_of = np.full(len(counted.words), -1, np.int32)
    row_of[columns] = np.arange(len(columns))
    tokens = np.flatnonzero(row_of[counted.sequence] >= 0)
    d = np.searchsorted(lengths.cumsum(), tokens, side="right")
    place, offset = tokens - (lengths.cumsum() - lengths)[d], (n_windows.cumsum() - n_windows)[d]
    rows = row_of[counted.sequence[tokens]]
    order = np.argsort(rows, kind="stable")
    first = (offset + np.maximum(place - window + 1, 0))[order]
    end = (offset + np.minimum(place + 1, n_windows[d]))[order]
    repeats = np.flatnonzero(np.diff(rows[order]) == 0) + 1
    first[repeats] = np.maximum(first[repeats], end[repeats - 1])
    starts = np.concatenate([[0], np.bincount(rows, minlength=len(columns)).cumsum()])
    return (starts, first, end), int(n_windows.sum())


@exact
def _overlaps(
    starts: np.ndarray, first: np.ndarray, end: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """How many contexts each pair of words has in common, by walking their two lists of runs."""
    common = np.zeros((len(rows), len(rows)))
    for a, v in enumerate(rows):
        for b, w in enumerate(rows[: a + 1]):
            i, j, total = starts[v], starts[w], 0
            while i < starts[v + 1] and j < starts[w + 1]:
                total += max(0, min(end[i], end[j]) - max(first[i], first[j]))
                v_ends_first = end[i] <= end[j]
                i, j = i + v_ends_first, j + (not v_ends_first)
            common[a, b] = common[b, a] = total
    return common
