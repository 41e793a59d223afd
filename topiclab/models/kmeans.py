"""Spherical k-means: one topic for each document, by cosine."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.weighting import unit_rows
from topiclab.models.base import NewDocuments, as_history
from topiclab.models.checks import require_count, warn_unconverged
from topiclab.models.kernels import csr_parts, exact, inlined
from topiclab.models.probabilistic import ProbabilisticModel, normalize_rows
from topiclab.models.products import row_times, sparse_dots, times
from topiclab.models.ranking import rank_descending, strongest
from topiclab.models.threads import Steps, in_threads
from topiclab.models.weighted import WeightedModel
from topiclab.progress import progress

NOISE = 1e-10  # a difference between cosines that is only rounding


def seed_clusters(X: csr_array, K: int, rng: np.random.RandomState) -> np.ndarray:
    """k-means++ on the unit rows of X (D, V). Returns each document's nearest seed.

    A new seed is drawn in proportion to 1 − its cosine with the nearest seed so far.
    """
    by_word = X.T.tocsr()
    gap, labels = np.full(X.shape[0], 2.0), np.zeros(X.shape[0], np.int64)
    for k in range(K):
        if not gap.any():
            raise ValueError(
                f"n_topics={K} is more than the {k} different documents that are not empty "
                f"(n_samples={X.shape[0]}, n_features={X.shape[1]}). Use at most {k}."
            )
        seed = rng.choice(len(gap), p=gap / gap.sum())
        distance = 1 - row_times(X, seed, by_word)
        nearer = distance < gap - NOISE / 2
        gap[nearer], labels[nearer] = distance[nearer], k
        gap[gap < NOISE] = 0
    return labels


def cluster_sums(X: csr_array, labels: np.ndarray, K: int) -> np.ndarray:
    """The sum of each cluster's rows, (K, V)."""
    cells = X.indices * np.int64(K) + np.repeat(labels, np.diff(X.indptr))
    return np.bincount(cells, X.data, X.shape[1] * K).reshape(-1, K).T


@exact
def move_documents(
    indptr: np.ndarray, words: np.ndarray, x: np.ndarray, labels: np.ndarray, sums: np.ndarray
) -> int:
    """Move each document to the cluster where it adds most to Σ_k ‖s_k‖. Count the moves.

    The rows have length 1. `sums` holds each s_k as a column, (V, K), and changes in place.
    A cluster's last document can gain nothing by leaving, so no cluster ever empties.
    """
    K, moves = sums.shape[1], 0
    squares, dots, gains = np.zeros(K), np.empty(K), np.empty(K)
    for by_cluster in sums:
        for k in range(K):
            squares[k] += by_cluster[k] ** 2
    for d in range(len(labels)):
        row, old = range(indptr[d], indptr[d + 1]), labels[d]
        sparse_dots(words[indptr[d] : indptr[d + 1]], x[indptr[d] : indptr[d + 1]], sums, dots)
        squares[old] -= 2 * dots[old] - 1  # leave this document out
        dots[old] -= 1
        for k in range(K):
            gains[k] = _gain(squares[k], dots[k])
        new = old
        for k in range(K):
            if gains[k] > gains[new] + NOISE:
                new = k
        squares[new] += 2 * dots[new] + 1
        if new != old:
            for i in row:
                sums[words[i], old] -= x[i]
                sums[words[i], new] += x[i]
            labels[d], moves = new, moves + 1
    return moves


@inlined
def _gain(square: float, dot: float) -> float:
    """‖s + x‖ − ‖s‖, given ‖s‖² and s · x. Rounding leaves an empty sum a little off zero."""
    return 1.0 if square < 1e-6 else np.sqrt(max(square + 2 * dot + 1, 0.0)) - np.sqrt(square)


class Clustering(NamedTuple):
    """The best of several starts."""

    labels: np.ndarray
    history: list[float]  # its mean cosine, by pass
    ends: np.ndarray  # the last mean cosine of every start


def best_clustering(
    X: csr_array, K: int, rng: np.random.RandomState, n_init: int = 10, max_iter: int = 300
) -> Clustering:
    """Cluster the unit rows of X from each of `n_init` starts, on all cores."""

    def climb(labels: np.ndarray) -> Steps[tuple]:
        sums, history = np.ascontiguousarray(cluster_sums(X, labels, K).T), []
        for _ in progress(range(max_iter), "Passes"):
            yield
            moves = move_documents(*csr_parts(X), labels, sums)
            history.append(np.sqrt(np.einsum("wk,wk->k", sums, sums)).sum() / len(labels))
            if not moves:
                break
        return labels, history, moves

    starts = (seed_clusters(X, K, rng) for _ in range(n_init))
    runs = list(progress(in_threads(climb, starts), "k-means starts", n_init))
    ends = np.array([history[-1] for _, history, _ in runs])
    labels, history, moves = runs[rank_descending(ends)[0]]
    if moves:
        warn_unconverged(f"Documents still moved after {max_iter} passes. Raise max_iter.")
    return Clustering(labels, history, ends)


class SphericalKMeans(WeightedModel, ProbabilisticModel):
    """Clustering by cosine (Dhillon and Modha 2001). Clusters come largest first.

    Each row of `doc_topic_` holds a single 1, and a row of `topic_word_` is the word frequencies
    of a cluster's documents. A document that shares no word with any cluster goes to cluster 0.

    Args:
        n_topics: K, the number of clusters. None is ever empty.
        n_init: The number of starts. The one that ends highest is kept.
        max_iter: The most passes through the documents from one start.
        weighting: "tfidf", or None for raw counts. Either way, rows are scaled to length 1.
        random_state: Seeds the starts.

    Attributes:
        labels_: Each training document's cluster.
        cosines_: Each one's cosine with its cluster's centre, by which `top_documents` ranks.
        cluster_centers_: The clusters' directions, of length 1, topics × words.
        history_: The documents' mean cosine with their own centres, by pass, of the start kept.
        restarts_: The final mean cosine of every start.
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        n_init: int = 10,
        max_iter: int = 300,
        weighting: str | None = "tfidf",
        random_state: Any = None,
    ) -> None:
        self.n_topics = n_topics
        self.n_init = n_init
        self.max_iter = max_iter
        self.weighting = weighting
        self.random_state = random_state

    def _fit(self, corpus: Corpus) -> None:
        require_count("n_init", self.n_init)
        require_count("max_iter", self.max_iter)
        K, rng, used = self.n_topics, np.random.RandomState(self.seed_), ~corpus.is_empty
        X = unit_rows(self._fit_weights(corpus.counts))[used]
        labels, history, self.restarts_ = best_clustering(X, K, rng, self.n_init, self.max_iter)
        labels = np.argsort(rank_descending(np.bincount(labels, corpus.lengths[used])))[labels]
        self.labels_ = np.zeros(len(corpus), np.int64)
        self.labels_[used] = labels
        sums = cluster_sums(X, labels, K)
        self.cluster_centers_ = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        self.cosines_ = np.zeros(len(corpus))
        self.cosines_[used] = times(X, self.cluster_centers_.T)[np.arange(len(labels)), labels]
        self._set_estimates(*as_topics(corpus.counts, self.labels_, K))
        self.history_, self.n_iter_ = as_history(history, "mean cosine", "pass"), len(history)

    def predict(self, X: Any) -> np.ndarray:
        """Each new document's nearest cluster."""
        return self._transform(self.read(X)).argmax(axis=1)

    def _transform(self, documents: NewDocuments) -> np.ndarray:
        cosines = self._weights(documents) @ self.cluster_centers_.T
        return one_hot(strongest(cosines), cosines.shape[1])

    def typicality(self) -> np.ndarray:
        return np.where(self.doc_topic_ > 0, self.cosines_[:, None], -np.inf)


def one_hot(labels: np.ndarray, K: int) -> np.ndarray:
    """A row for each label, with a 1 in that column."""
    return (labels[:, None] == np.arange(K)).astype(float)


def as_topics(counts: csr_array, labels: np.ndarray, K: int) -> tuple[np.ndarray, np.ndarray]:
    """θ (D, K) with a single 1 in each row, and φ (K, V) from each cluster's own counts."""
    return one_hot(labels, K), normalize_rows(cluster_sums(counts, labels, K))
