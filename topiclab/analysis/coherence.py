"""Coherence: whether a topic's top words turn up together in real documents."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from topiclab.analysis.cooccurrence import Contexts
from topiclab.analysis.inputs import require_corpus
from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import clean_words
from topiclab.models.base import TopicModel
from topiclab.models.checks import require_between, require_count


def npmi(p: np.ndarray, epsilon: float) -> np.ndarray:
    """log[p(v, w) / (p(v) p(w))] / −log p(v, w), for each pair of a topic's words.

    `p` (n, n) is the share of the contexts that hold both words. Its diagonal is p(w).
    """
    v, w = np.triu_indices(len(p), 1)
    joint = p[v, w] + epsilon
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(joint / (p[v, v] * p[w, w])) / -np.log(joint)
    return np.select([joint == 0, joint >= 1], [-1.0, 0.0], scores)  # where that is ∞/∞ or 0/0


def umass(p: np.ndarray, epsilon: float) -> np.ndarray:
    """log p(w | v), for each word w and each word v that the topic ranks above it."""
    v, w = np.triu_indices(len(p), 1)
    with np.errstate(divide="ignore"):
        return np.log((p[v, w] + epsilon) / p[v, v])


MEASURES = {"npmi": npmi, "umass": umass}


def coherence(
    topics: Any,
    corpus: Corpus,
    measure: str = "npmi",
    *,
    n: int | None = None,
    window: int | None = None,
    epsilon: float = 1e-12,
) -> pd.Series:
    """Each topic's mean score over the pairs of its top words. Higher is better.

    A word that the corpus lacks is evidence of nothing, so its pairs are left out, with a warning
    that names it. A topic left with fewer than two words scores NaN. Words that the corpus's
    own filters removed are still counted.

    Args:
        topics: A fitted model, or a list of words for each topic, best first.
        corpus: The reference documents, which need not be the training ones.
        measure: "npmi" runs from −1 to 1, and is 0 for independent words and for two that are
            in every context. "umass" is at most about 0.
        n: How many top words to score: by default 10 of a model, and all of a list.
        window: Count co-occurrence in each run of this many tokens, stop words included. By
            default a context is a whole document.
        epsilon: Added to the share of the contexts that hold a pair, as in gensim. With 0, a
            pair that never meets has an NPMI of −1.
    """
    if measure not in MEASURES:
        raise ValueError(f"measure must be 'npmi' or 'umass', not {measure!r}.")
    require_corpus(corpus)
    require_between("epsilon", epsilon, 0, 1)
    lists = _word_lists(topics, n)
    contexts = Contexts(corpus, [word for words in lists for word in words], window)
    if contexts.missing:
        named = ", ".join(map(repr, contexts.missing[:10]))
        message = f"The corpus lacks {len(contexts.missing)} of the top words ({named})."
        warnings.warn(f"{message} Their pairs are left out of the coherence.", stacklevel=2)
    pairs = (MEASURES[measure](contexts.shares(words), epsilon) for words in lists)
    means = [scores.mean() if len(scores) else np.nan for scores in pairs]
    return pd.Series(means, name=measure).rename_axis("topic")


def _word_lists(topics: Any, n: int | None) -> list[list[str]]:
    if n is not None:
        require_count("n", n, least=2)
    if isinstance(topics, TopicModel):
        return [list(topics.vocabulary_[c]) for c in topics.top_word_columns(n or 10)]
    rows = topics.to_numpy() if isinstance(topics, pd.DataFrame) else topics
    rows = list(rows) if isinstance(rows, Iterable) else []
    if not rows or any(isinstance(row, str) or not isinstance(row, Iterable) for row in rows):
        raise ValueError(
            'Pass a fitted topiclab model, or a list of words for each topic: [["a", "b"], …].'
        )
    return [list(dict.fromkeys(filter(None, clean_words(row))))[:n] for row in rows]
