"""LDA by online variational Bayes: a batch of documents at a time, in constant memory."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import digamma

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import match_columns
from topiclab.corpus.files.stream import Stream
from topiclab.models.base import NewDocuments, as_history, describe_documents, is_text
from topiclab.models.checks import require_between, require_count, require_tokens, warn_unconverged
from topiclab.models.gibbs.priors import LARGEST, SMALLEST
from topiclab.models.kernels import csr_parts
from topiclab.models.probabilistic import ProbabilisticModel, in_batches, normalize_rows
from topiclab.models.variational import dirichlet_gap, e_step, expected_topics
from topiclab.progress import progress

LEARNING_TOL, READING_TOL = 3e-3, 1e-4  # the share of a document's tokens still changing topic


class OnlineLDA(ProbabilisticModel):
    """LDA by stochastic variational inference (Hoffman, Blei and Bach 2010).

    `fit` also takes a `stream_corpus`. After that or `partial_fit`, the topics reflect all the
    documents, but `doc_topic_` and the tables of documents describe only the last ones read.

    Args:
        n_topics: K, the number of topics.
        alpha: The symmetric prior on a document's topics. The default is 1 / K.
        beta: The symmetric prior on a topic's words.
        batch_size: The documents in one update.
        decay: κ, from 0.5 to 1. Update t takes a step of ρ = (offset + t)^−κ, counting from 0.
        offset: τ, at least 1. Larger values make the first steps more cautious.
        n_documents: For `partial_fit`, the size of the whole corpus. The default is the number
            of documents seen so far, which is right if none is seen twice.
        max_iter: The most passes that `fit` makes through the documents.
        tol: Stop when a pass adds less than this to the bound per token.
        random_state: Seeds the start and the order of the documents.

    Attributes:
        lambda_: The topics' variational Dirichlet parameters, topics × words.
        history_: The evidence lower bound per token, summed as each pass went along.
        n_updates_: The batches learned from so far.
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        alpha: float | None = None,
        beta: float = 0.1,
        batch_size: int = 256,
        decay: float = 0.7,
        offset: float = 10.0,
        n_documents: int | None = None,
        max_iter: int = 200,
        tol: float = 1e-3,
        random_state: Any = None,
    ) -> None:
        self.n_topics = n_topics
        self.alpha = alpha
        self.beta = beta
        self.batch_size = batch_size
        self.decay = decay
        self.offset = offset
        self.n_documents = n_documents
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: None = None) -> Self:
        """Make passes through a Corpus, texts, a matrix or a stream, until the bound levels off."""
        first = self._start(next(iter(X)) if isinstance(X, Stream) else X)
        chunks = X if isinstance(X, Stream) else [first]
        self.n_seen_ = X.n_documents if isinstance(X, Stream) else len(first)
        bounds = [-np.inf]
        for _ in progress(range(self.max_iter), "Passes"):
            self.word_counts_, bound = np.zeros_like(self.word_counts_), 0.0
            for last in chunks:
                bound += self._learn(last.counts, self.n_seen_)
            bounds.append(self._per_token(bound, self.word_counts_.sum(), 1))
            if self.tol and bounds[-1] - bounds[-2] < self.tol:
                break
        else:
            if self.tol:
                warn_unconverged(
                    f"The bound still rose after {self.max_iter} passes. Raise max_iter."
                )
        self._describe(last, last.counts, bounds[1:])
        return self._finish()

    def partial_fit(self, X: Any, y: None = None) -> Self:
        """Make one pass through these documents. The first call fixes the vocabulary."""
        is_first = not self.__sklearn_is_fitted__()
        corpus = self._start(X) if is_first else X
        if is_text(corpus):
            corpus = Corpus.unfiltered_texts(X, self.own_tokenizer())
        if is_first:
            counts = corpus.counts
        elif isinstance(corpus, Corpus):
            counts = match_columns(*self._count(corpus), self.vocabulary_)
        else:
            counts = self._validated(corpus, reset=False)
            corpus = Corpus.from_counts(
                counts, self.vocabulary_, ids=X.index if isinstance(X, pd.DataFrame) else None
            )
        self.n_seen_ += len(corpus)
        D = self.n_documents or self.n_seen_
        bound = self._per_token(self._learn(counts, D), max(counts.sum(), 1), len(corpus) / D)
        self._describe(corpus, counts, [*self.history_, bound])
        return self._finish() if is_first else self

    def _start(self, X: Any) -> Corpus:
        corpus = self._take_in(X)
        self.alpha_ = np.full(
            self.n_topics, 1 / self.n_topics if self.alpha is None else self.alpha
        )
        require_between("alpha", self.alpha_[0].item(), SMALLEST, LARGEST)
        require_tokens(self.n_topics, np.ceil(corpus.counts.data).sum())
        require_between("beta", self.beta, SMALLEST, LARGEST)
        require_between("decay", self.decay, 0, 1)
        require_between("offset", self.offset, 1, np.inf)
        require_between("tol", self.tol, 0, np.inf)
        require_count("batch_size", self.batch_size)
        require_count("max_iter", self.max_iter)
        if self.n_documents is not None:
            require_count("n_documents", self.n_documents)
        rng = np.random.RandomState(self.seed_)
        self.lambda_ = rng.gamma(100, 0.01, (corpus.shape[1], self.n_topics)).T
        self.word_counts_, self.alpha_ = np.zeros(corpus.shape[1]), self.alpha_.astype(float)
        self.n_updates_, self.n_seen_, self.history_ = 0, 0, as_history([], "")
        return corpus

    def _learn(self, counts: csr_array, D: int) -> float:
        """One pass, in a random order. Returns the documents' part of the bound."""
        order = np.random.RandomState([self.seed_, self.n_updates_]).permutation(counts.shape[0])
        batches = np.array_split(order, -(-len(order) // self.batch_size))
        self.word_counts_ = self.word_counts_ + counts.sum(axis=0)
        return sum(self._update(counts[rows], D) for rows in progress(batches, "Batches"))

    def _update(self, batch: csr_array, D: int) -> float:
        """λ ← (1 − ρ) λ + ρ (β + the batch's expected counts, scaled up to D documents)."""
        lam = self.lambda_.T  # a row for each word
        if not batch.nnz:
            return 0.0
        used = np.flatnonzero(np.bincount(batch.indices))
        phi, n_wk = expected_topics(lam[used], lam.sum(axis=0)), np.zeros((len(used), lam.shape[1]))
        gamma, log_p = e_step(
            *csr_parts(batch[:, used].astype(float)), phi, self.alpha_, LEARNING_TOL, n_wk
        )
        rho = (self.offset + self.n_updates_) ** -self.decay
        lam *= 1 - rho
        lam += rho * self.beta
        lam[used] += rho * D / batch.shape[0] * n_wk
        self.n_updates_ += 1
        return (
            log_p
            - batch.sum(axis=1) @ digamma(gamma.sum(axis=1))
            - dirichlet_gap(gamma, self.alpha_)
        )

    def _per_token(self, bound: float, n_tokens: float, share: float) -> float:
        """Add this share of the topics' part of the bound."""
        prior = np.full(self.lambda_.shape[1], float(self.beta))
        return (bound - share * dirichlet_gap(self.lambda_, prior)) / n_tokens

    def _describe(self, corpus: Corpus, counts: csr_array, bounds: list[float]) -> None:
        self.documents_, self.document_lengths_ = describe_documents(corpus), counts.sum(axis=1)
        self.doc_topic_, self.topic_word_ = self._infer(counts), normalize_rows(self.lambda_)
        if self.n_seen_ == len(corpus):
            self._set_estimates(self.doc_topic_, self.topic_word_)
        else:
            tokens = (self.lambda_ - self.beta).sum(axis=1).clip(0)
            self.topic_share_ = normalize_rows(tokens[None])[0]
        self.history_, self.n_iter_ = as_history(bounds, "bound per token", "pass"), len(bounds)

    def _infer(self, counts: csr_array) -> np.ndarray:
        lam = np.ascontiguousarray(self.lambda_.T)
        phi, X = expected_topics(lam, lam.sum(axis=0)), counts.astype(float)
        unused = np.empty((0, 0))
        gamma = in_batches(
            X, lambda rows: e_step(*csr_parts(X[rows]), phi, self.alpha_, READING_TOL, unused)[0]
        )
        return normalize_rows(gamma)

    def _transform(self, documents: NewDocuments) -> np.ndarray:
        return self._infer(documents.counts)
