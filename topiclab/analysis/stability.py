"""Which topics come back when a model is fitted again from other seeds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from topiclab.analysis.alignment import align
from topiclab.analysis.inputs import require_probabilities
from topiclab.analysis.refits import run_fits, seeds_from
from topiclab.corpus.corpus import Corpus
from topiclab.models.base import TopicModel, is_text
from topiclab.models.checks import require_between, require_count
from topiclab.models.probabilistic import ProbabilisticModel

STATUSES = ["recurs", "splits", "merges", "no match"]
THRESHOLD = 0.5


class Stability:
    """The fate of the first model's topics in each of the others. It displays as its `table`.

    `stability` makes one from refits. Call it with fitted models of your own to compare other
    settings or vocabularies: topics are compared on the words that both models know.

    Attributes:
        models: The reference model, and then the others.
        matches: A row for each topic and each other fit, numbered by its place in `models`:
            the topic's `status` there, the topics that it `matches`, and their `similarity`.
            With no match, the similarity is that of the nearest topic.
    """

    def __init__(self, models: Sequence[ProbabilisticModel], threshold: float = THRESHOLD) -> None:
        require_between("threshold", threshold, 0, 1)
        self.models = list(models)
        if len(self.models) < 2:
            raise ValueError("Pass at least two fitted models.")
        for model in self.models:
            require_probabilities(model, "Stability")
            check_is_fitted(model)
        first, *others = self.models
        fates = {fit: align(first, other, threshold) for fit, other in enumerate(others, start=1)}
        self.matches = pd.concat(fates, names=["fit"]).swaplevel().sort_index().reset_index()

    @property
    def table(self) -> pd.DataFrame:
        """For each topic, how many fits gave each status, and the mean similarity.

        `status` is the middle one, in the order recurs, splits, merges, no match: the topic did
        at least that well in more than half of the fits.
        """
        fates, table = self.matches, self.models[0].topic_table(n=6)
        times = pd.crosstab(fates["topic"], fates["status"]).reindex(columns=STATUSES, fill_value=0)
        status = (times.cumsum(axis=1) > (len(self.models) - 1) / 2).idxmax(axis=1).rename("status")
        mean = fates.groupby("topic")["similarity"].mean()
        return pd.concat([table["name"], status, times, mean, table["words"]], axis=1)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.table.to_html(border=0)}</div>'


def stability(
    estimator: Any,
    corpus: Any,
    refits: int = 4,
    *,
    threshold: float = THRESHOLD,
    n_jobs: int | None = None,
) -> Stability:
    """Refit from other seeds, and report whether each topic recurs, splits, merges or has no match.

    Args:
        estimator: Any model but LSA, which has only one answer. A fitted model is the reference,
            and keeps its topic numbers. Otherwise a copy is fitted first.
        corpus: The training documents.
        refits: The number of further fits. Their seeds follow the reference's. NMF's use
            `init="random"`, since its default start would hide any variation.
        threshold: The least similarity that counts as a match. At 0.5, two topics are half as
            far from each other as they are from the corpus's own word distribution.
        n_jobs: The number of fits to run at once, or -1 for all cores. The result is the same.
    """
    require_probabilities(estimator, "Stability")
    require_count("refits", refits)
    require_between("threshold", threshold, 0, 1)
    corpus = Corpus.from_texts(corpus) if is_text(corpus) else corpus
    if estimator.__sklearn_is_fitted__():
        require_training_corpus(estimator, corpus)
    else:
        estimator = clone(estimator).fit(corpus)
    jobs = [(corpus, seed) for seed in seeds_from(estimator.seed_ + 1, refits)]
    return Stability([estimator, *run_fits(estimator.refit, jobs, n_jobs)], threshold)


def as_refits(
    model: ProbabilisticModel, corpus: Any, refits: int | Stability, n_jobs: int | None
) -> Stability | None:
    """The refits that a `refits=` argument asks for, made now or earlier."""
    if not isinstance(refits, Stability):
        require_count("refits", refits, least=0)
        return stability(model, corpus, refits, n_jobs=n_jobs) if refits else None
    if not np.array_equal(refits.models[0].topic_word_, model.topic_word_):
        raise ValueError("refits belongs to another model. Pass tl.stability(model, corpus).")
    return refits


def require_training_corpus(model: TopicModel, corpus: Any) -> None:
    """Refuse other documents, or the same ones under other filters."""
    counts = model.read(corpus).counts
    if not (
        np.array_equal(getattr(corpus, "vocabulary", model.vocabulary_), model.vocabulary_)
        and np.array_equal(counts.sum(axis=1), model.document_lengths_)
        and np.array_equal(counts.sum(axis=0), model.word_counts_)
    ):
        raise ValueError(
            "This needs the documents that the model was fitted on, with the same filters. To "
            "estimate effects in other documents, pass refits=tl.stability(model, training_corpus)."
        )
