"""Non-negative matrix factorisation: documents as sums of non-negative topics."""

import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from topiclab.corpus.corpus import Corpus
from topiclab.models.base import NewDocuments, as_history
from topiclab.models.checks import require_between, require_count, require_rank, warn_unconverged
from topiclab.models.factors import (
    best_weights,
    hals_update,
    kl_shares,
    kl_update,
    multiplicative_update,
    nndsvd,
    overshoot,
)
from topiclab.models.kernels import csr_parts
from topiclab.models.plsa import TINY, fold_in, random_start
from topiclab.models.probabilistic import ProbabilisticModel, in_batches, normalize_rows
from topiclab.models.products import times
from topiclab.models.ranking import rank_descending
from topiclab.models.weighted import WeightedModel
from topiclab.progress import progress

Rounds = Iterator[tuple[np.ndarray, np.ndarray, float]]
IS_KL = {"squared": False, "frobenius": False, "kl": True, "kullback-leibler": True}
UPDATES = {"hals": hals_update, "mu": multiplicative_update}


def squared_steps(
    X: csr_array, W: np.ndarray, Ht: np.ndarray, l1: float, l2: float, update: Any
) -> Rounds:
    """Update W and Hᵀ in turn for ever, yielding them with ‖X − WH‖² / 2 plus the penalty.

    HALS also overshoots each update, by more and more while that helps (Ang and Gillis 2019).
    A round that raises the objective is thrown away, and done again without.
    """
    Xt, total, lowest = X.T.tocsr(), X.data @ X.data, np.inf
    momentum, ceiling = (0.1 if update is hals_update else 0.0), 1.0
    W_plain, H_ahead, push = W, Ht, 0.0
    while True:
        W_new = update(W, times(X, H_ahead), H_ahead.T @ H_ahead, l1, l2)
        W_ahead = overshoot(W_new, W_plain, push)
        XW, WW = times(Xt, W_ahead), W_ahead.T @ W_ahead
        H_new = update(H_ahead, XW, WW, l1, l2)
        error = total - 2 * np.vdot(XW, H_new) + np.vdot(WW, H_new.T @ H_new)  # never forms WH
        objective = max(0, error) / 2 + penalty_on(W_ahead, H_new, l1, l2)
        if push and objective > lowest:
            W_plain, H_ahead, push = W, Ht, 0.0
            momentum, ceiling = momentum / 1.5, momentum
            continue
        push, ceiling = momentum, min(1, 1.02 * ceiling)
        H_ahead, momentum = overshoot(H_new, Ht, push), min(ceiling, 1.2 * momentum)
        W, W_plain, Ht, lowest = W_ahead, W_new, H_new, objective
        yield W, Ht, objective


def penalty_on(W: np.ndarray, Ht: np.ndarray, l1: float, l2: float) -> float:
    """l1 Σ a + l2 Σ a² / 2, over the entries of both factors."""
    return sum(l1 * F.sum() + l2 * np.vdot(F, F) / 2 for F in (W, Ht)) if l1 or l2 else 0.0


def kl_steps(X: csr_array, W: np.ndarray, Ht: np.ndarray, l1: float, l2: float) -> Rounds:
    """The same for the KL loss. One sharing of the counts serves both updates, as in EM."""
    by_document, by_word, _ = kl_shares(X, W, Ht)
    while True:
        W = kl_update(by_document, Ht, l1, l2)
        Ht = kl_update(by_word, W, l1, l2)
        by_document, by_word, loss = kl_shares(X, W, Ht)
        yield W, Ht, loss + penalty_on(W, Ht, l1, l2)


def as_probabilities(W: np.ndarray, H: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """θ (D, K) and φ (K, V). What is divided out of a row of H is multiplied into W's column."""
    return normalize_rows(W * H.sum(axis=1)), normalize_rows(H)


class NMF(WeightedModel, ProbabilisticModel):
    """Non-negative matrix factorisation, X ≈ WH. Topics come largest first.

    It minimises loss + penalty × Σ [l1_ratio × a + (1 − l1_ratio) × a² / 2] over the entries a
    of W and H. `transform` gives shares, like `doc_topic_`; `encode` gives rows of W.

    Args:
        n_topics: K, the number of topics.
        loss: "squared" (or "frobenius") for ‖X − WH‖² / 2, or "kl" (or "kullback-leibler").
        penalty: The strength of the penalty.
        l1_ratio: Its mix, from 0 (all L2) to 1 (all L1, which makes the factors sparse).
        solver: "hals", or "mu" for multiplicative updates. The default is HALS for the squared
            loss. The KL loss always uses multiplicative updates.
        init: "nndsvd", "random" (pLSA's first start for the same seed), or a pair (W, H).
        weighting: "tfidf", or None for raw counts. A bare matrix is never weighted.
        max_iter: The most rounds of updates.
        tol: Stop when a round gains less than this share of ‖X‖² / 2, or for KL of ΣX. The
            default is 1e-9, or for KL 1e-6.
        random_state: Seeds the start.

    Attributes:
        components_: H, topics × words.
        weights_: W, documents × topics.
        history_: The loss plus the penalty, by round.
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        loss: str = "squared",
        penalty: float = 0.0,
        l1_ratio: float = 0.5,
        solver: str | None = None,
        init: Any = "nndsvd",
        weighting: str | None = "tfidf",
        max_iter: int = 2000,
        tol: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_topics = n_topics
        self.loss = loss
        self.penalty = penalty
        self.l1_ratio = l1_ratio
        self.solver = solver
        self.init = init
        self.weighting = weighting
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _fit(self, corpus: Corpus) -> None:
        self._check_settings(corpus)
        X, is_kl, (l1, l2) = self._fit_weights(corpus.counts), IS_KL[self.loss], self._strengths()
        if is_kl:
            steps = kl_steps(X, *self._start(X), l1, l2)
        else:
            steps = squared_steps(X, *self._start(X), l1, l2, UPDATES[self.solver or "hals"])
        tol = self.tol if self.tol is not None else 1e-6 if is_kl else 1e-9
        enough, history = tol * (X.sum() if is_kl else X.data @ X.data / 2), [np.inf]
        for _ in progress(range(self.max_iter), "NMF rounds"):
            W, Ht, loss = next(steps)
            history.append(loss)
            if abs(history[-2] - loss) < enough:
                break
        else:
            if tol:
                warn_unconverged(f"NMF still gained after {self.max_iter} rounds. Raise max_iter.")

        W, Ht = (np.where(F < 1e-50, 0.0, F) for F in (W, Ht))  # the updates' floor is a zero
        alive = W.any(axis=0) & Ht.any(axis=0)
        if not alive.any():
            raise ValueError(f"penalty={self.penalty} shrank every topic to nothing. Lower it.")
        if not alive.all():
            message = f"The last {(~alive).sum()} topics shrank to nothing, and their words are"
            warnings.warn(f"{message} arbitrary. Lower penalty or n_topics.", stacklevel=2)
        W, H = W * alive, (Ht * alive).T
        order = rank_descending(corpus.lengths @ as_probabilities(W, H)[0] * alive)
        self.weights_, self.components_ = W[:, order], H[order]
        self._set_estimates(*as_probabilities(self.weights_, self.components_))
        self.history_ = as_history(history[1:], "loss + penalty" if self.penalty else "loss")
        self.n_iter_ = len(self.history_)

    def reseeded(self, seed: int) -> Self:
        return super().reseeded(seed).set_params(init="random")  # the other starts ignore the seed

    def encode(self, X: Any) -> np.ndarray:
        """The rows of W for new documents, with H held fixed."""
        return self._encode(self.read(X))

    def _encode(self, documents: NewDocuments) -> np.ndarray:
        X, Ht = self._weights(documents), np.ascontiguousarray(self.components_.T)
        HH, strengths = Ht.T @ Ht, self._strengths()

        def solve(rows: np.ndarray) -> np.ndarray:
            if IS_KL[self.loss]:
                return fold_in(*csr_parts(X[rows]), Ht, *strengths)
            return best_weights(X[rows] @ Ht, HH, *strengths)

        return in_batches(X, solve)

    def _transform(self, documents: NewDocuments) -> np.ndarray:
        return as_probabilities(self._encode(documents), self.components_)[0]

    def typicality(self) -> np.ndarray:
        return np.where(self.weights_ > 0, self.doc_topic_, -np.inf)

    def _strengths(self) -> tuple[float, float]:
        return float(self.penalty * self.l1_ratio), float(self.penalty * (1 - self.l1_ratio))

    def _start(self, X: csr_array) -> tuple[np.ndarray, np.ndarray]:
        """W and Hᵀ."""
        rng, (D, V), K = np.random.RandomState(self.seed_), X.shape, self.n_topics
        if isinstance(self.init, tuple | list) and len(self.init) == 2:
            W, H = (np.asarray(factor, dtype=float) for factor in self.init)
            if (W.shape, H.shape) != ((D, K), (K, V)) or not ((W >= 0).all() and (H >= 0).all()):
                raise ValueError(f"init must hold non-negative W {D, K} and H {K, V}.")
        elif self.init == "random":
            theta, phi = random_start((D, V), K, rng)
            W = theta * X.sum(axis=1)[:, None]
            balance = np.sqrt(np.linalg.norm(W) / np.linalg.norm(phi))
            W, H = W / balance, phi * balance
        elif self.init == "nndsvd":
            return nndsvd(X, K, rng)
        else:
            raise ValueError(f"init must be 'nndsvd', 'random' or (W, H), not {self.init!r}.")
        return np.ascontiguousarray(W + TINY), np.ascontiguousarray(H.T + TINY)

    def _check_settings(self, corpus: Corpus) -> None:
        require_rank(self.n_topics, corpus.shape)
        require_count("max_iter", self.max_iter)
        require_between("penalty", self.penalty, 0, 1e100)
        require_between("l1_ratio", self.l1_ratio, 0, 1)
        require_between("tol", self.tol or 0, 0, np.inf)
        if self.loss not in IS_KL:
            raise ValueError(f"loss must be 'squared' or 'kl', not {self.loss!r}.")
        solvers = ["mu"] if IS_KL[self.loss] else list(UPDATES)
        if self.solver not in (None, *solvers):
            raise ValueError(f"With loss={self.loss!r}, solver must be one of {solvers}.")
