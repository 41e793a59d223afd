"""Scoring fits with different numbers of topics, over several seeds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import check_random_state

from topiclab.analysis.diagnostics import diagnostics
from topiclab.analysis.inputs import require_corpus, require_probabilities
from topiclab.analysis.perplexity import perplexity
from topiclab.analysis.refits import run_fits, seeds_from
from topiclab.analysis.stability import Stability
from topiclab.corpus.corpus import Corpus
from topiclab.models.checks import require_count
from topiclab.models.embedding.model import EmbeddingTopics


def score_n_topics(
    estimator: Any,
    corpus: Corpus,
    n_topics: Iterable[int],
    n_seeds: int,
    test_size: float,
    n_jobs: int | None,
) -> pd.DataFrame:
    """The table that `compare_n_topics` returns."""
    require_probabilities(estimator, "compare_n_topics")
    require_count("n_seeds", n_seeds, least=2)
    require_corpus(corpus)
    sizes = list(n_topics) if isinstance(n_topics, Iterable) else []
    if not sizes:
        raise ValueError("n_topics must list the numbers of topics to try, such as [5, 10, 20].")
    for K in sizes:
        require_count("n_topics", K)
    first = estimator.random_state
    if not isinstance(first, int | np.integer):
        first = check_random_state(first).randint(2**31 - 1)
    train, test = corpus.split(test_size, random_state=first)

    rows = []
    for K in sorted(set(sizes), reverse=True):  # a K that is too large then fails at once
        sized = clone(estimator).set_params(n_topics=K)
        jobs = [(sized.reseeded(seed), train, test) for seed in seeds_from(int(first), n_seeds)]
        models, scores = zip(*run_fits(_fit_and_score, jobs, n_jobs), strict=True)
        for i, (model, score) in enumerate(zip(models, scores, strict=True)):
            fates = Stability([model, *models[:i], *models[i + 1 :]]).matches
            recurring = (fates["status"] == "recurs").mean()
            rows.append({"n_topics": K, "seed": model.seed_, **score, "recurring": recurring})
    return pd.DataFrame(rows).sort_values("n_topics", kind="stable", ignore_index=True)


def _fit_and_score(model: Any, train: Corpus, test: Corpus) -> tuple[Any, dict[str, float]]:
    means = diagnostics(model.fit(train), train)[["coherence", "exclusivity"]].mean()
    held_out = np.nan if isinstance(model, EmbeddingTopics) else float(perplexity(model, test))
    return model, {"perplexity": held_out, **means}
