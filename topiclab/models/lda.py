"""Latent Dirichlet allocation, fitted by collapsed Gibbs sampling."""

from typing import Any

import numpy as np

from topiclab.corpus.corpus import Corpus
from topiclab.models.base import NewDocuments
from topiclab.models.checks import require_between
from topiclab.models.gibbs.model import GibbsModel, starting_alpha
from topiclab.models.gibbs.priors import LARGEST, SMALLEST, learn_alpha


class LDA(GibbsModel):
    """Latent Dirichlet allocation (Blei, Ng and Jordan 2003), by exact collapsed Gibbs sampling.

    Args:
        n_topics: K, the number of topics.
        alpha: The Dirichlet prior on a document's topics: one number, or one for each topic.
            The default is 5 / K, but at most 0.5.
        beta: The symmetric Dirichlet prior on a topic's words.
        learn_priors: Treat `alpha` and `beta` as starting values, and refit them every 10
            sweeps from sweep 50. Pass False to keep them fixed.
        max_iter: The number of sweeps.
        random_state: Seeds the chain. One seed gives one chain on every machine.
        n_jobs: Threads, or -1 for all cores. More than one makes the sampler approximate, as each
            sees the topics' totals a little late. Each number of threads gives its own chain.

    Attributes:
        alpha_: The final α, one value for each topic.
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        alpha: Any = None,
        beta: float = 0.1,
        learn_priors: bool = True,
        max_iter: int = 1000,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.alpha = alpha
        self.beta = beta
        self.learn_priors = learn_priors
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, corpus: Corpus) -> None:
        alpha = starting_alpha(self.n_topics) if self.alpha is None else self.alpha
        if np.shape(alpha) not in [(), (self.n_topics,)]:
            raise ValueError(f"alpha must be one number, or {self.n_topics}: one for each topic.")
        for value in np.ravel(alpha).tolist():
            require_between("alpha", value, SMALLEST, LARGEST)
        self.alpha_ = np.full(self.n_topics, alpha, float)
        self._start_chain(corpus)

    def _alpha_rows(self) -> tuple[np.ndarray, np.ndarray]:
        return self.alpha_[None], np.zeros(len(self.documents_), np.uint32)

    def _new_alpha(self, documents: NewDocuments) -> np.ndarray:
        return np.tile(self.alpha_, (documents.counts.shape[0], 1))

    def _learn_priors(self) -> None:
        self.alpha_ = learn_alpha(self.chain_.n_dk, self.alpha_)
        self._learn_beta()
