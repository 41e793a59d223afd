"""The estimator that LDA and DMR share. They differ only in where α comes from."""

from copy import copy, deepcopy
from typing import Self

import numpy as np
from joblib import cpu_count
from sklearn.utils.validation import check_is_fitted

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import list_tokens
from topiclab.models.base import NewDocuments, as_history
from topiclab.models.checks import require_between, require_count, require_tokens, warn_unconverged
from topiclab.models.gibbs.chain import MAX_THREADS, Chain, require_samplable
from topiclab.models.gibbs.inference import infer_counts
from topiclab.models.gibbs.priors import LARGEST, SMALLEST, learn_beta
from topiclab.models.probabilistic import ProbabilisticModel, in_batches, normalize_rows
from topiclab.progress import progress

EVERY = 10  # sweeps between the states that are averaged, and between updates of the priors
THETA_ROWS = 100_000
LEARN_FROM = 50  # priors fitted to topics that are still random would keep them random


def estimates(
    n_dk: np.ndarray, n_kw: np.ndarray, alpha: np.ndarray, beta: float
) -> tuple[np.ndarray, np.ndarray]:
    """θ_dk ∝ n_dk + α_k, shape (D, K), and φ_kw ∝ n_kw + β, shape (K, V)."""
    theta, phi = n_dk + alpha, n_kw + beta
    theta /= theta.sum(axis=1, keepdims=True)
    phi /= phi.sum(axis=1, keepdims=True)
    return theta, phi


def still_rising(log_joint: np.ndarray, n_tokens: float) -> bool:
    """Whether a trace's last quarter lies above the one before: by 0.02 a token, beyond noise."""
    quarter = len(log_joint) // 4
    if quarter < 2:
        return True
    earlier, last = log_joint[-2 * quarter : -quarter], log_joint[-quarter:]
    return bool(last.mean() - earlier.mean() > max(0.02 * n_tokens, 2 * last.std()))


def starting_alpha(n_topics: int) -> float:
    """Broad enough for tokens to move freely at first; broader would force equal-sized topics."""
    return min(0.5, 5 / n_topics)


class GibbsModel(ProbabilisticModel):
    """A model fitted by exact collapsed Gibbs sampling.

    θ and φ come from counts averaged over every tenth sweep of the second half of the run.

    Attributes:
        beta_: The final β.
        history_: log P(W, Z) after each sweep.
        n_iter_: The sweeps run so far.
    """

    beta: float
    max_iter: int
    n_jobs: int | None
    learn_priors = True

    @property
    def assignments_(self) -> np.ndarray:
        """Each token's topic after the last sweep, in one flat array.

        Tokens run document by document, and within a document in the order of the vocabulary:
        their words are `np.repeat(counts.indices, counts.data)`.
        """
        check_is_fitted(self)
        return self.chain_.assignments()

    def continue_fit(self, n_sweeps: int) -> Self:
        """Run more sweeps of the same chain, as if it had never stopped.

        θ and φ then average those of the new sweeps that lie in the second half of the whole.
        """
        check_is_fitted(self)
        require_count("n_sweeps", n_sweeps)
        draft = copy(self)  # so that Ctrl-C leaves this model as it was
        draft.chain_ = deepcopy(self.chain_)
        draft._sample(n_sweeps)
        self.__dict__.update(draft.__dict__)
        return self

    def reseeded(self, seed: int) -> Self:
        return super().reseeded(seed).set_params(max_iter=getattr(self, "n_iter_", self.max_iter))

    def _alpha_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct priors (P, K), and the row of each training document (D,)."""
        raise NotImplementedError

    def _new_alpha(self, documents: NewDocuments) -> np.ndarray:
        """The priors of new documents, (D, K)."""
        raise NotImplementedError

    def _learn_priors(self) -> None:
        raise NotImplementedError

    def _learn_beta(self) -> None:
        n_kw = self.chain_.n_kw
        self.beta_: float = learn_beta(n_kw.data, n_kw.sum(axis=1), n_kw.shape[1], self.beta_)

    def _start_chain(self, corpus: Corpus) -> None:
        require_count("max_iter", self.max_iter)
        require_between("beta", self.beta, SMALLEST, LARGEST)
        require_tokens(self.n_topics, corpus.counts.sum())
        n_jobs = cpu_count() if self.n_jobs == -1 else 1 if self.n_jobs is None else self.n_jobs
        require_count("n_jobs", n_jobs)
        self.chain_ = Chain(corpus.counts, self.n_topics, self.seed_, min(n_jobs, MAX_THREADS))
        self.beta_ = float(self.beta)
        self.history_ = as_history([], "log P(W, Z)", "sweep")
        self._sample(self.max_iter)

    def _sample(self, n_sweeps: int) -> None:
        chain, trace = self.chain_, list(self.history_)
        last = chain.n_sweeps + n_sweeps
        alpha, prior_of = self._alpha_rows()
        n_dk, n_kw, n_states = np.zeros(chain.n_dk.shape), np.zeros(chain.n_kw.shape), 0
        log_joint = chain.log_joint(alpha, prior_of, self.beta_)
        for sweep in progress(range(chain.n_sweeps + 1, last + 1), "Gibbs sweeps"):
            log_joint += chain.sweep(alpha, prior_of, self.beta_)
            if self.learn_priors and sweep >= LEARN_FROM and sweep % EVERY == 0:
                self._learn_priors()
                alpha, prior_of = self._alpha_rows()
                log_joint = chain.log_joint(alpha, prior_of, self.beta_)
            trace.append(log_joint)
            if sweep > last / 2 and (last - sweep) % EVERY == 0:
                listed = chain.n_kw
                n_kw[listed.coords] += listed.data
                n_dk += chain.n_dk
                n_states += 1

        n_dk /= n_states
        n_kw /= n_states
        for first in range(0, len(n_dk), THETA_ROWS):  # θ takes the place of the counts
            rows = slice(first, first + THETA_ROWS)
            n_dk[rows], phi = estimates(n_dk[rows], n_kw, alpha[prior_of[rows]], self.beta_)
        self._set_estimates(n_dk, phi)
        self.history_, self.n_iter_ = as_history(trace, "log P(W, Z)", "sweep"), last
        if still_rising(np.array(trace), self.word_counts_.sum()):
            warn_unconverged(
                f"log P(W, Z) had not levelled off after {last} sweeps. Raise max_iter, or call "
                "continue_fit."
            )

    def _transform(self, documents: NewDocuments) -> np.ndarray:
        counts, phi = documents.counts, np.ascontiguousarray(self.topic_word_.T)
        require_samplable(counts)
        alpha = self._new_alpha(documents)
        n_dk = in_batches(
            counts,
            lambda rows: infer_counts(*list_tokens(counts[rows]), phi, alpha[rows], self.seed_),
        )
        return normalize_rows(n_dk + alpha)
