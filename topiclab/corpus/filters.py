"""Choosing which words enter the vocabulary."""

from collections.abc import Iterable
from numbers import Integral, Real

import numpy as np

from topiclab.corpus.counting import clean_words

KEPT = "kept"
FILTERS = ("stop_words", "min_df", "max_df")


def as_stop_list(stop_words: Iterable[str] | None) -> frozenset[str]:
    """Return the stop words as a set."""
    if isinstance(stop_words, str):
        raise ValueError(
            f"stop_words={stop_words!r} is one string. Pass a list of words, None, or "
            "topiclab.STOP_WORDS, which covers English and Korean."
        )
    return frozenset(() if stop_words is None else clean_words(stop_words))


def judge_words(
    frequency: np.ndarray,
    n_documents: int,
    words: np.ndarray,
    stop_words: frozenset[str],
    min_df: float,
    max_df: float,
) -> np.ndarray:
    """Return, for each word, "kept" or the name of the first filter that removes it."""
    removed = [
        np.array([word in stop_words for word in words], dtype=bool),
        frequency < _in_documents("min_df", min_df, n_documents),
        frequency > _in_documents("max_df", max_df, n_documents),
    ]
    verdicts = np.select(removed, FILTERS, default=KEPT)
    if not len(words):
        raise ValueError(
            "The vocabulary is empty: no document holds a word. Check that these are the right "
            "texts; the default tokenizer drops numbers and single letters."
        )
    if KEPT not in verdicts:
        mends = {
            "stop_words": "stop_words removed {} (pass a shorter list, or None)",
            "min_df": f"min_df={min_df} removed {{}} (lower it)",
            "max_df": f"max_df={max_df} removed {{}} (raise it; 1.0 keeps every word)",
        }
        causes = [mends[f].format((verdicts == f).sum()) for f in FILTERS if f in verdicts]
        raise ValueError(f"The vocabulary is empty: of {len(words)} words, {'; '.join(causes)}.")
    return verdicts


def _in_documents(name: str, limit: object, n_documents: int) -> float:
    if isinstance(limit, Integral) and int(limit) >= 0:
        return int(limit)
    if isinstance(limit, Real) and 0 <= float(limit) <= 1:
        return round(float(limit) * n_documents, 6)  # 0.07 * 100 is not quite 7
    raise ValueError(
        f"{name}={limit!r} must be a number of documents (an int) or a share from 0.0 to 1.0."
    )
