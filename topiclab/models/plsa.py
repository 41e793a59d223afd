"""Probabilistic latent semantic analysis, fitted by expectation–maximisation."""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from scipy.sparse import csr_array

from topiclab.corpus.corpus import Corpus
from topiclab.models.base import NewDocuments, as_history
from topiclab.models.checks import require_between, require_count, require_rank, warn_unconverged
from topiclab.models.kernels import csr_parts, fast
from topiclab.models.probabilistic import ProbabilisticModel, in_batches, normalize_rows
from topiclab.models.products import ratio_products
from topiclab.models.ranking import rank_descending
from topiclab.models.threads import Steps, in_threads
from topiclab.progress import progress

TINY = 1e-100  # EM shrinks unused entries for ever, and near underflow a CPU slows to a crawl


def expected_counts(
    X: csr_array, theta: np.ndarray, phi: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The E step: share each count n_dw among the topics in proportion to θ_dk φ_kw.

    Takes the counts (D, V), θ (D, K), and φ with a row for each word (V, K).
    Returns the shares summed by document (D, K) and by word (V, K), and each p(w | d).
    """
    p, n_dk, n_wk = ratio_products(*csr_parts(X), theta, phi)  # with r_dw = n_dw / p(w | d):
    n_dk *= theta  # θ_dk Σ_w r_dw φ_kw
    n_wk *= phi  # φ_kw Σ_d r_dw θ_dk
    return n_dk, n_wk, p


def em_step(X: csr_array, theta: np.ndarray, phi: np.ndarray) -> tuple[Any, Any, float]:
    """One round of EM on counts X (D, V), from θ (D, K) and φ (K, V).

    Returns the new θ and φ, and the old pair's log-likelihood Σ_dw n_dw log p(w | d).
    """
    n_dk, n_wk, p = expected_counts(X, theta, np.ascontiguousarray(phi.T))
    n_dk += TINY
    n_wk += TINY
    n_dk /= np.einsum("dk->d", n_dk)[:, None]  # the M step: counts become proportions
    n_wk /= np.einsum("wk->k", n_wk)
    return n_dk, n_wk.T, float(np.einsum("i,i", X.data, np.log(p, out=p)))


@register_jitable
def kl_weight(share: np.ndarray, b: np.ndarray, l2: float) -> np.ndarray:
    """The w that minimises b w + l2 w² / 2 − share · log w. With no l2, that is share / b."""
    return 2 * share / (b + np.sqrt(b * b + 4 * l2 * share))


@fast
def fold_in(
    indptr: np.ndarray, words: np.ndarray, n: np.ndarray, phi: np.ndarray, l1: float, l2: float
) -> np.ndarray:
    """Each new document's tokens by topic (D, K): EM on it alone, with φ (V, K) held fixed.

    NMF with the KL loss does the same with H for φ, and may add penalties. pLSA's are zero.
    """
    b, weights = phi.sum(axis=0) + l1 + TINY, np.zeros((len(indptr) - 1, phi.shape[1]))
    for d in range(len(weights)):
        own = slice(indptr[d], indptr[d + 1])
        n_w, phi_wk, now = n[own], phi[words[own]], 1 / b
        for _ in range(1000 if len(n_w) else 0):
            shares = now * ((n_w / (phi_wk @ now + TINY)) @ phi_wk)  # E step
            now = kl_weight(shares, b, l2) + TINY * (shares > 0)
            change, weights[d] = (np.abs(now - weights[d]) * b).max(), now
            if change < 1e-6 * n_w.sum():
                break
    return weights


def random_start(shape: tuple[int, int], K: int, rng: np.random.RandomState) -> tuple[Any, Any]:
    """A random θ (D, K) and φ (K, V)."""
    D, V = shape
    return normalize_rows(rng.random_sample((D, K))), normalize_rows(rng.random_sample((K, V)))


class PLSA(ProbabilisticModel):
    """Probabilistic latent semantic analysis (Hofmann 1999). Topics come largest first.

    Args:
        n_topics: K, the number of topics.
        max_iter: The most rounds of EM from one start.
        tol: Stop when a round adds less than this to the log-likelihood per token.
        n_init: The number of random starts. The one that ends highest is kept.
        random_state: Seeds the starts.

    Attributes:
        topic_word_: P(w | z), topics × words.
        doc_topic_: P(z | d), documents × topics. An empty document gets P(z).
        topic_prior_: P(z).
        topic_doc_: P(d | z), topics × documents.
        history_: The joint log-likelihood Σ n_dw log P(d, w), by round, of the start kept.
        restarts_: The final joint log-likelihood of every start.
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        max_iter: int = 2000,
        tol: float = 1e-6,
        n_init: int = 5,
        random_state: Any = None,
    ) -> None:
        self.n_topics = n_topics
        self.max_iter = max_iter
        self.tol = tol
        self.n_init = n_init
        self.random_state = random_state

    def _fit(self, corpus: Corpus) -> None:
        require_rank(self.n_topics, corpus.shape)
        require_count("max_iter", self.max_iter)
        require_count("n_init", self.n_init)
        require_between("tol", self.tol, 0, np.inf)
        X, rng = corpus.counts.astype(float), np.random.RandomState(self.seed_)
        lengths = corpus.lengths[~corpus.is_empty]
        log_p_documents = lengths @ np.log(lengths / lengths.sum())  # Σ_d n_d log P(d)

        starts = (random_start(X.shape, self.n_topics, rng) for _ in range(self.n_init))
        runs, ends = in_threads(lambda start: self._climb(X, *start), starts), list[float]()
        for run in progress(runs, "pLSA starts", self.n_init):
            ends.append(run[2][-1])
            if rank_descending(np.array(ends))[0] == len(ends) - 1:
                theta, phi, history, converged = run
        if not converged:
            warn_unconverged(f"EM was still climbing after {self.max_iter} rounds. Raise max_iter.")

        topic_sizes = corpus.lengths @ theta
        order = rank_descending(topic_sizes)
        theta[corpus.is_empty] = topic_sizes / topic_sizes.sum()
        self._set_estimates(theta[:, order], phi[order])
        self.topic_prior_ = self.topic_share_
        self.topic_doc_ = normalize_rows(self.doc_topic_.T * corpus.lengths)  # Bayes' rule
        self.history_ = as_history(np.add(history, log_p_documents), "joint log-likelihood")
        self.restarts_, self.n_iter_ = np.add(ends, log_p_documents), len(history)

    def _climb(self, X: csr_array, theta: np.ndarray, phi: np.ndarray) -> Steps[tuple]:
        """Run EM from one start. Return θ, φ, the trace, and whether it converged."""
        *proposal, last = em_step(X, theta, phi)
        history, enough = [], self.tol * X.sum()
        for _ in progress(range(self.max_iter), "EM rounds"):
            yield
            theta, phi = proposal  # a step scores the pair that it was given, so run one ahead
            *proposal, log_likelihood = em_step(X, theta, phi)
            history.append(log_likelihood)
            if abs(log_likelihood - last) < enough:
                return theta, phi, history, True
            last = log_likelihood
        return theta, phi, history, self.tol == 0

    def _transform(self, documents: NewDocuments) -> np.ndarray:
        X, phi = documents.counts.astype(float), np.ascontiguousarray(self.topic_word_.T)
        n_dk = in_batches(X, lambda rows: fold_in(*csr_parts(X[rows]), phi, 0.0, 0.0))
        return normalize_rows(np.where(n_dk.any(axis=1, keepdims=True), n_dk, self.topic_prior_))
