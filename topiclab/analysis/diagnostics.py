"""A table that points to the topics that need a second look."""

import numpy as np
import pandas as pd
from scipy.special import rel_entr
from scipy.stats import rankdata
from sklearn.utils.validation import check_is_fitted

from topiclab.analysis.coherence import coherence
from topiclab.analysis.inputs import require_probabilities
from topiclab.corpus.corpus import Corpus
from topiclab.models.base import TopicModel
from topiclab.models.checks import require_between
from topiclab.models.probabilistic import ProbabilisticModel


def exclusivity(phi: np.ndarray) -> np.ndarray:
    """φ_kw / Σ_j φ_jw, shape (K, V): how much of each word belongs to each topic."""
    return np.divide(phi, phi.sum(axis=0), out=np.zeros_like(phi), where=phi > 0)


def frex(phi: np.ndarray, weight: float) -> np.ndarray:
    """The harmonic mean of a word's ranks in a topic, by exclusivity and by φ, as shares of V."""
    by_exclusivity, by_frequency = (
        rankdata(scores.astype(np.float32), axis=1) / phi.shape[1]  # float32: noise breaks no tie
        for scores in (exclusivity(phi), phi)
    )
    return 1 / (weight / by_exclusivity + (1 - weight) / by_frequency)


def frex_words(model: ProbabilisticModel, n: int = 10, weight: float = 0.5) -> pd.DataFrame:
    """Each topic's n words that are both frequent and exclusive, laid out as `top_words` is.

    `weight` runs from 0 (frequency alone) to 1 (exclusivity alone). After Bischof and Airoldi
    (2012).
    """
    require_probabilities(model, "FREX")
    check_is_fitted(model)
    require_between("weight", weight, 0, 1)
    phi = model.topic_word_
    return model.word_table(model.best_columns(np.where(phi > 0, frex(phi, weight), -np.inf), n), n)


def diagnostics(model: TopicModel, corpus: Corpus, n: int = 10) -> pd.DataFrame:
    """A row for each topic: `topic_table`'s name, share and words, and these, from n top words.

    `coherence` is their NPMI in `corpus`. `exclusivity` is the mean share of those words that
    this topic owns, from about 1 / K to 1. `distance` is the Kullback–Leibler divergence of the
    topic from the training corpus's own word distribution, in nats: near 0, the topic is only
    the corpus over again. `frex` lists `frex_words`. LSA gets only the coherence.
    """
    scores = coherence(model, corpus, n=n)
    table = model.topic_table(n)
    table.insert(2, "coherence", scores)
    if isinstance(model, ProbabilisticModel):
        phi, top = model.topic_word_, model.top_word_columns(n)
        owned = [row[columns].mean() for row, columns in zip(exclusivity(phi), top, strict=True)]
        seen = model.word_counts_ > 0  # a word that training never saw has only its prior
        own = phi[:, seen] / phi[:, seen].sum(axis=1, keepdims=True)
        background = model.word_counts_[seen] / model.word_counts_.sum()
        table.insert(3, "exclusivity", owned)
        table.insert(4, "distance", rel_entr(own, background).sum(axis=1))
        table["frex"] = [", ".join(filter(None, row)) for row in frex_words(model, n).to_numpy()]
    return table
