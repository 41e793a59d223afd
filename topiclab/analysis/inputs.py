"""Checks that the analyses share."""

from typing import Any

from topiclab.corpus.corpus import Corpus
from topiclab.models.probabilistic import ProbabilisticModel


def require_probabilities(model: Any, user: str) -> None:
    """Refuse LSA, and anything that is not one of our models."""
    if not isinstance(model, ProbabilisticModel):
        raise ValueError(
            f"{user} needs a topiclab model that gives words probabilities, such as PLSA or "
            f"LDA. {type(model).__name__} is not one."
        )


def require_corpus(corpus: Any) -> None:
    """Refuse bare texts or counts where words and metadata are needed."""
    if not isinstance(corpus, Corpus):
        raise ValueError(
            f"corpus must be a Corpus, not a {type(corpus).__name__}. Build one with "
            "Corpus.from_texts(texts, metadata) or Corpus.from_counts."
        )
