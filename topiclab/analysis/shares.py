"""Topic shares that are right on average, for use as the outcome of a regression."""

import numpy as np
from scipy.sparse import csr_array

from topiclab.corpus.corpus import Corpus
from topiclab.models.embedding.model import EmbeddingTopics
from topiclab.models.probabilistic import ProbabilisticModel
from topiclab.models.weighted import WeightedModel


def unmix(counts: csr_array, phi: np.ndarray, p_word: np.ndarray) -> np.ndarray:
    """Shares (D, K) whose expectation is θ, whatever the prior. No document may be empty.

    A document's word frequencies f have expectation θΦ. So for any B with ΦB = I, fB has
    expectation θ. This B is weighted least squares, with the weight 1 / p(w) on word w.
    """
    weighted = phi / p_word
    B = weighted.T @ np.linalg.pinv(phi @ weighted.T, rtol=1e-10, hermitian=True)
    return counts @ B / counts.sum(axis=1)[:, None]


def unbiased_shares(model: ProbabilisticModel, corpus: Corpus) -> np.ndarray:
    """Each document's shares, from its words alone."""
    if isinstance(model, WeightedModel | EmbeddingTopics):  # these have no prior, and mix no counts
        return np.asarray(model.transform(corpus))
    alive = model.topic_share_ * model.document_lengths_.sum() >= 1  # others are only the prior
    phi = model.topic_word_ * alive[:, None]
    return unmix(model.read(corpus).counts, phi, (model.topic_share_ @ phi).clip(1e-300))
