"""Latent semantic analysis: documents and words as points on the top singular vectors."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import clean_words, document_frequency, match_columns
from topiclab.corpus.documents import as_texts
from topiclab.corpus.weighting import inverse_document_frequency
from topiclab.models.base import NewDocuments, as_history, describe_documents, is_text
from topiclab.models.checks import require_between, require_count, require_rank
from topiclab.models.products import times
from topiclab.models.ranking import rank_descending
from topiclab.models.svd import add_rows, truncated_svd
from topiclab.models.weighted import WeightedModel, weigh
from topiclab.progress import progress

NEGLIGIBLE = 1e-6  # a projection this small beside its vector's own length is rounding noise
UPDATE_ROWS = 500  # an update's cost grows with the cube of the rows that it takes at once


def project(X: csr_array, Vt: np.ndarray) -> np.ndarray:
    """Fold the rows of X (D, V) in: their coordinates XV (D, K) on the axes Vᵀ (K, V)."""
    return drop_noise(times(X, Vt.T), np.sqrt(X.power(2).sum(axis=1)))


def drop_noise(points: np.ndarray, full_lengths: np.ndarray) -> np.ndarray:
    """Zero each projection that is negligible beside the length of the vector projected."""
    negligible = np.linalg.norm(points, axis=1) <= NEGLIGIBLE * full_lengths
    return np.where(negligible[:, None], 0.0, points)


def cosine(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The cosine of each row of A with each row of B. A zero row has cosine 0 with all."""
    lengths = np.outer(np.linalg.norm(A, axis=1), np.linalg.norm(B, axis=1))
    cosines = np.divide(A @ B.T, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    return cosines.round(12) + 0.0  # so that noise around 0 has no sign and no order


class LSA(WeightedModel):
    """Latent semantic analysis: the best rank-K approximation X ≈ UΣVᵀ.

    Its axes are signed, so it has no `topic_word_` or `doc_topic_`. Each axis points towards
    its largest word, and the tables list the words and documents at that end.

    Args:
        n_topics: K, the number of axes.
        weighting: "tfidf", or None for raw counts. A bare matrix is never weighted.
        tol: Stop when each axis v has ‖XᵀXv − σ²v‖ below this share of σ². At 0.01 the singular
            values are typically right to 0.1%, in about half the time.
        random_state: Seeds the starting vectors. The result depends on it only where two
            singular values are equal.

    Attributes:
        singular_values_: The K largest, in falling order.
        components_: Vᵀ, axes × words.
        document_vectors_: UΣ, documents × axes.
        word_vectors_: VΣ, words × axes.
        topic_share_: Each axis's σ² as a share of the sum of the squares of X.
        history_: The squared error of the approximation, at each check of the iteration.
    """

    def __init__(
        self,
        n_topics: int = 2,
        *,
        weighting: str | None = "tfidf",
        tol: float = 1e-7,
        random_state: Any = None,
    ) -> None:
        self.n_topics = n_topics
        self.weighting = weighting
        self.tol = tol
        self.random_state = random_state

    def _fit(self, corpus: Corpus) -> None:
        require_between("tol", self.tol, 1e-12, 1)
        require_rank(self.n_topics, corpus.shape)
        X = self._fit_weights(corpus.counts)
        sigma, Vt, captured = truncated_svd(
            X, self.n_topics, np.random.RandomState(self.seed_), self.tol
        )
        if len(sigma) < self.n_topics:
            raise ValueError(
                f"n_topics={self.n_topics} is more than the rank of this matrix: some documents "
                f"are empty or combine others. Use at most {len(sigma)}."
            )
        self._set_axes(sigma, Vt, X.power(2).sum(axis=0))
        self.document_vectors_ = project(X, self.components_)
        errors = np.maximum(self.word_squares_.sum() - np.array(captured), 0)
        self.history_ = as_history(errors, "squared error")

    def _set_axes(self, sigma: np.ndarray, Vt: np.ndarray, word_squares: np.ndarray) -> None:
        self.singular_values_, self.word_squares_ = sigma, word_squares
        self.components_ = np.asfortranarray(np.where(abs(Vt) < 1e-12, 0.0, Vt))
        self.word_vectors_ = drop_noise(self.components_.T * sigma, np.sqrt(word_squares))
        self.topic_share_ = sigma**2 / word_squares.sum()

    def _transform(self, documents: NewDocuments) -> np.ndarray:
        return project(self._weights(documents), self.components_)

    def score(self, X: Any, y: None = None) -> float:
        """The share of the documents' squared length that the axes capture."""
        weights = self._weights(self.read(X))
        captured = (project(weights, self.components_) ** 2).sum()
        return float(captured / weights.power(2).sum()) if weights.nnz else 0.0

    def word_scores(self, relevance: float = 1.0) -> np.ndarray:
        """The words' signed weights on the axes. A word off an axis scores −∞."""
        if relevance != 1:
            raise ValueError("Relevance needs probabilities, and LSA's axes are signed. Omit it.")
        return np.where(self.components_ > NEGLIGIBLE, self.components_, -np.inf)

    def document_scores(self) -> np.ndarray:
        """The training documents' coordinates."""
        return self.document_vectors_

    def similarity(self, X: Any = None) -> np.ndarray:
        """Cosines of the documents X (by default the training ones) with the training ones."""
        check_is_fitted(self)
        points = self.document_vectors_ if X is None else self._transform(self.read(X))
        return cosine(points, self.document_vectors_)

    def search(self, query: str, n: int = 5) -> pd.DataFrame:
        """The n training documents nearest to a text, with their cosines and metadata."""
        documents = self.read([query])
        if not documents.counts.nnz:
            raise ValueError(f"The model knows no word of {query!r}. Try other words.")
        point = self._transform(documents)
        if not point.any():
            raise ValueError(f"{query!r} lies off every axis, so nothing is near. Use more axes.")
        return self._nearest_documents(point, n)

    def similar_documents(self, document: Any, n: int = 5) -> pd.DataFrame:
        """The n other training documents nearest to the one with this id."""
        check_is_fitted(self)
        if document not in self.documents_.index:
            example = self.documents_.index[:1].tolist()[0]
            raise ValueError(f"No document has the id {document!r}. Ids look like {example!r}.")
        row = self.documents_.index.get_indexer_for([document])[0]
        return self._nearest_documents(self.document_vectors_[[row]], n, skip=row)

    def similar_words(self, word: str, n: int = 5) -> pd.DataFrame:
        """The n other words nearest to this one, with their cosines."""
        check_is_fitted(self)
        found = np.flatnonzero(self.vocabulary_ == clean_words([word])[0])
        if not len(found):
            raise ValueError(f"{word!r} is not in vocabulary_. Mind its case, and the filters.")
        rows, cosines = _nearest(self.word_vectors_[found], self.word_vectors_, n, found[0])
        return pd.DataFrame({"cosine": cosines}, pd.Index(self.vocabulary_[rows], name="word"))

    def _nearest_documents(self, point: np.ndarray, n: int, skip: int = -1) -> pd.DataFrame:
        rows, cosines = _nearest(point, self.document_vectors_, n, skip)
        table = self._with_metadata(pd.DataFrame({"cosine": cosines}), rows)
        return table.set_axis(self.documents_.index[rows])

    def update(self, X: Any) -> Self:
        """Add documents, and move the axes to suit them, without the old matrix (Brand 2006).

        New words in a Corpus or in texts join the vocabulary; old words keep their idf. The
        result is exact if the old approximation was, and otherwise close to a refit. The axes
        may change places, so their names are cleared.
        """
        check_is_fitted(self)
        if is_text(X):
            texts = as_texts(X)
            X = Corpus.unfiltered_texts(texts, self.own_tokenizer(), ids=self._next_ids(len(texts)))
        elif self.idf_ is not None and not isinstance(X, Corpus):
            raise ValueError("A bare matrix would miss this model's TF-IDF. Pass a Corpus.")
        counts, words, idf, described = self._with_new_words(X)
        C = weigh(counts, idf)
        grown = (0, len(words) - len(self.vocabulary_))
        old_Vt = np.pad(self.components_, [(0, 0), grown])
        sigma, Vt, points = self.singular_values_, old_Vt, self.document_vectors_
        for start in progress(range(0, C.shape[0], UPDATE_ROWS), "Updating"):
            sigma, Vt = add_rows(sigma, Vt, C[start : start + UPDATE_ROWS])
        points = drop_noise(points @ (old_Vt @ Vt.T), np.linalg.norm(points, axis=1))

        self._set_axes(sigma, Vt, np.pad(self.word_squares_, grown) + C.power(2).sum(axis=0))
        self.document_vectors_ = np.vstack([points, project(C, self.components_)])
        self.vocabulary_, self.n_features_in_, self.idf_ = words, len(words), idf
        self.word_counts_ = np.pad(self.word_counts_, grown) + counts.sum(axis=0)
        self.document_lengths_ = np.concatenate([self.document_lengths_, counts.sum(axis=1)])
        self.documents_ = pd.concat([self.documents_, described])
        self.topic_names_ = [""] * len(sigma)
        if grown[1] and hasattr(self, "feature_names_in_"):
            self.feature_names_in_ = words
        error = max(self.word_squares_.sum() - sigma @ sigma, 0)
        self.history_ = as_history([*self.history_, error], "squared error")
        return self

    def _with_new_words(self, X: Any) -> tuple[csr_array, np.ndarray, Any, pd.DataFrame]:
        """X's counts over the enlarged vocabulary, that vocabulary, its idf, and X's metadata."""
        words, idf, n_old = self.vocabulary_, self.idf_, len(self.documents_)
        if isinstance(X, Corpus):
            known = self.stop_words_.union(words)
            used = X.vocabulary[document_frequency(X.counts) > 0]
            words = np.concatenate([words, clean_words(w for w in used if w not in known)])
            counts, described = match_columns(*self._count(X), words), describe_documents(X)
        else:
            counts = self._validated(X, reset=False)
            ids = X.index if isinstance(X, pd.DataFrame) else self._next_ids(counts.shape[0])
            described = pd.DataFrame(index=ids)
        if idf is not None:  # a word that training never saw takes its idf from these documents
            fresh = inverse_document_frequency(document_frequency(counts), n_old + counts.shape[0])
            seen = np.flatnonzero(self.word_counts_)
            fresh[seen] = idf[seen]
            idf = fresh
        repeated = described.index.intersection(self.documents_.index).tolist()
        if repeated and not described.index.equals(pd.RangeIndex(len(described))):
            raise ValueError(f"The model already has a document {repeated[0]!r}. Give new ids.")
        if repeated:  # they were only numbered from 0, so carry the numbering on
            described.index = self._next_ids(len(described))
        return counts, words, idf, described

    def _next_ids(self, n: int) -> pd.Index:
        numbers = [label for label in self.documents_.index.tolist() if isinstance(label, int)]
        first = max(len(self.documents_), max(numbers, default=0) + 1)
        return pd.RangeIndex(first, first + n)


def _nearest(
    point: np.ndarray, points: np.ndarray, n: int, skip: int
) -> tuple[np.ndarray, np.ndarray]:
    require_count("n", n)
    cosines = cosine(point, points)[0]
    rows = rank_descending(cosines, n + 1)
    rows = rows[rows != skip][:n]
    return rows, cosines[rows]
