"""The base of models whose topics are distributions over words."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topiclab.models.base import NewDocuments, TopicModel
from topiclab.models.completion import SMOOTHING, split_tokens, token_log_likelihood
from topiclab.models.ranking import relevance_scores
from topiclab.models.threads import in_threads
from topiclab.progress import progress

BATCH_WORDS = 20_000  # small enough that Ctrl-C is heard between batches


class ProbabilisticModel(TopicModel):
    """A model in which p(w | d) = Σ_k θ_dk φ_kw.

    Attributes:
        topic_word_: φ, topics × words. Each row sums to 1.
        doc_topic_: θ, documents × topics, as training estimated it. Each row sums to 1.
    """

    topic_word_: np.ndarray
    doc_topic_: np.ndarray

    def word_scores(self, relevance: float = 1.0) -> np.ndarray:
        """Each word's relevance to each topic, which is log φ at `relevance=1`."""
        return relevance_scores(self.topic_word_, self.topic_share_, relevance)

    def document_scores(self) -> np.ndarray:
        """θ for the training documents."""
        return self.doc_topic_

    def score(self, X: Any, y: None = None) -> float:
        """Held-out log-likelihood per token, which is minus the log of `perplexity`."""
        log_likelihood, n_scored = self.complete(self.read(X))
        return log_likelihood / n_scored

    def complete(self, documents: NewDocuments, smoothing: float = SMOOTHING) -> tuple[float, Any]:
        """Infer θ from half of each document. Return the other half's log-likelihood and size."""
        shown, hidden = split_tokens(documents.counts)
        if not hidden.nnz:
            raise ValueError(
                "No held-out document holds a word that the model knows. Check that they are in "
                "the training texts' language, and tokenised in the same way."
            )
        theta = self._transform(documents._replace(counts=shown))
        return token_log_likelihood(hidden, theta, self.topic_word_, smoothing), hidden.sum()

    def _set_estimates(self, theta: np.ndarray, phi: np.ndarray) -> None:
        self.doc_topic_, self.topic_word_ = theta, phi
        self.topic_share_ = self.document_lengths_ @ theta / self.document_lengths_.sum()


def in_batches(counts: csr_array, infer: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Stack `infer(rows)` over all the rows of `counts`, a batch at a time."""
    edges = np.flatnonzero(np.diff(counts.indptr[:-1] // BATCH_WORDS)) + 1
    batches = np.split(np.arange(counts.shape[0]), edges)
    if len(batches) == 1:
        return infer(batches[0])
    return np.vstack(list(progress(in_threads(infer, batches), "Inferring topics", len(batches))))


def normalize_rows(weights: np.ndarray) -> np.ndarray:
    """Scale each row to sum to 1. A row of zeros prefers nothing, so it becomes uniform."""
    totals = weights.sum(axis=1, keepdims=True)
    uniform = np.full(weights.shape, 1 / weights.shape[1])
    return np.divide(weights, totals, out=uniform, where=totals > 0)
