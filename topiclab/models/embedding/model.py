"""Topics as clusters of sentence embeddings: the pipeline of BERTopic (Grootendorst 2022)."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.documents import as_texts, require_aligned
from topiclab.corpus.phrases import PhraseTokenizer
from topiclab.models.base import NewDocuments, as_history, is_text
from topiclab.models.checks import require_count
from topiclab.models.embedding import stages
from topiclab.models.embedding.encoder import default_encoder
from topiclab.models.embedding.sources import (
    PROBE,
    SAME,
    digests,
    encode,
    first_rows,
    given_embeddings,
    has_letters,
    is_blank,
)
from topiclab.models.embedding.voting import VOTERS, nearest, vote
from topiclab.models.kmeans import cluster_sums, one_hot
from topiclab.models.probabilistic import ProbabilisticModel, normalize_rows
from topiclab.models.ranking import rank_descending, strongest

MIN_DOCUMENTS = 20  # UMAP needs more than its fifteen neighbours
MAX_FOR_HDBSCAN = 300_000  # its time grows with the square of this


class EmbeddingTopics(ProbabilisticModel):
    """Embed, reduce, cluster, and weight each cluster's words. Topics come largest first.

    It needs the `embeddings` extra. A document is empty only if it has no letter: the encoder
    reads words that the vocabulary lacks. There is no perplexity, as no words are predicted.

    Args:
        n_topics: None lets HDBSCAN find the number. Given a number, spherical k-means is used,
            and there are no outliers.
        encoder: A Hugging Face name, a folder, a `SentenceEncoder`, or your own function from a
            list of texts to an array. "auto" is English, unless some text is largely in Korean
            or another script than Latin; then it is multilingual.
        reducer: "umap", None, or an estimator with `fit_transform`.
        clusterer: An estimator with `fit_predict`, which may give −1 for an outlier.
        min_topic_size: HDBSCAN's least cluster. The default is 10, or one document in 200.
        keep_outliers: If False, each outlier joins the topic that its neighbours vote for.
        random_state: Seeds UMAP and k-means. UMAP repeats on one machine only.

    Attributes:
        labels_: Each training document's topic, or −1 for an outlier or an empty document.
        n_outliers_: The number of outliers.
        doc_topic_: A single 1 in each row. An outlier has its neighbours' votes instead.
        topic_word_: Each topic's class-based TF-IDF, scaled to sum to 1. Outliers add nothing.
        embeddings_: The training documents' embeddings, of length 1.
        topic_embeddings_: The direction of each topic's mean.
        cosines_: Each document's cosine with that of its strongest topic.
        encoder_: The name that "auto" chose, or None.
        history_: One value, the mean of `cosines_`.
    """

    finds_n_topics = True

    def __init__(
        self,
        n_topics: int | None = None,
        *,
        encoder: Any = "auto",
        reducer: Any = "umap",
        clusterer: Any = None,
        min_topic_size: int | None = None,
        keep_outliers: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_topics = n_topics
        self.encoder = encoder
        self.reducer = reducer
        self.clusterer = clusterer
        self.min_topic_size = min_topic_size
        self.keep_outliers = keep_outliers
        self.random_state = random_state

    def fit(self, X: Any, y: None = None, *, embeddings: Any = None) -> Self:
        """Fit to a Corpus or texts. `embeddings`, a row for each, take the encoder's place.

        The model can then read new texts only if `encoder` names the one that made them.
        """
        corpus = self._take_in(X)
        self._check_settings(corpus)
        texts, self.encoder_ = corpus.texts, None
        self.probe_: Any = None
        if embeddings is None:
            if texts is None:
                raise ValueError("There are no texts to embed. Pass texts, or else embeddings=.")
            read = self._as_read(texts)
            self.encoder_ = default_encoder(read) if _is(self.encoder, "auto") else None
            vectors = encode(self.own_encoder(), read)
        else:
            require_aligned(corpus.metadata, embeddings)
            vectors = given_embeddings(embeddings, len(corpus), texts)
            if texts is not None:
                self._require_made_by_encoder(texts, vectors)
        if self.own_encoder() is not None:
            self.probe_ = encode(self.own_encoder(), [PROBE])[0]
        return self._fit_embedded(corpus, vectors)

    def fit_transform(self, X: Any, y: None = None, *, embeddings: Any = None) -> np.ndarray:
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X, embeddings=embeddings).transform(X, embeddings)

    def _as_read(self, texts: Any) -> Any:
        """Boilerplate that the tokeniser ignores would otherwise make clusters of its own."""
        tokenizer = self.tokenizer_
        return tokenizer.without_ignored(texts) if isinstance(tokenizer, PhraseTokenizer) else texts

    def refit(self, X: Any, seed: int) -> Self:
        new = self.reseeded(seed)
        corpus = new._take_in(X)
        new.encoder_, new.probe_ = self.encoder_, self.probe_
        return new._fit_embedded(corpus, self.embed(X))

    def reseeded(self, seed: int) -> Self:
        new = super().reseeded(seed)
        for stage in (new.reducer, new.clusterer):
            if hasattr(stage, "random_state"):  # a fixed one would hide all variation
                stage.random_state = None
        return new

    def _fit_embedded(self, corpus: Corpus, embeddings: np.ndarray) -> Self:
        self.embeddings_, used = embeddings, embeddings.any(axis=1)
        self.digests_ = digests(corpus.counts if corpus.texts is None else corpus.texts)
        labels = np.full(len(corpus), -1)
        labels[used] = self._cluster(embeddings[used])
        K, member, outlier = labels.max() + 1, labels >= 0, used & (labels < 0)
        self._require_room(K, corpus)

        theta = one_hot(labels, K)
        neighbours, cosines = nearest(embeddings[outlier], embeddings[member], VOTERS)
        theta[outlier] = vote(labels[member][neighbours], cosines, K)
        order = rank_descending(corpus.lengths @ theta)
        theta = theta[:, order]
        best = strongest(theta)
        self.topic_counts_, self.outlier_counts_ = (
            csr_array(cluster_sums(corpus.counts[rows], best[rows], K))
            for rows in (member, outlier)
        )
        self._set_topics(np.where(member, best, -1), theta)
        self._finish()
        return self if self.keep_outliers else self.reassign_outliers()

    def _cluster(self, embeddings: np.ndarray) -> np.ndarray:
        """Clusters numbered from 0, or −1. Copies of a document stay together."""
        _, first, copy_of = np.unique(embeddings, return_index=True, return_inverse=True, axis=0)
        self._require_enough(len(first))
        points = embeddings[first]  # copies would crowd out each other's true neighbours
        if _is(self.reducer, "umap"):
            points = stages.umap(points, self.seed_)
        elif self.reducer is not None:
            points = stages.own_stage("reducer", self.reducer, "fit_transform", points, self.seed_)
        points = points[copy_of]
        if self.clusterer is not None:
            labels = stages.own_stage(
                "clusterer", self.clusterer, "fit_predict", points, self.seed_
            )
        elif self.n_topics is not None:
            labels = stages.spherical_kmeans(points, self.n_topics, self.seed_)
        else:
            labels = stages.hdbscan(points, min(self.least_size(), len(points)))
        labels = labels[first][copy_of]
        if (labels < 0).all():
            raise ValueError(
                f"No clusters were found in these {len(labels):,} documents. Give n_topics, or "
                "lower min_topic_size."
            )
        return np.where(labels < 0, -1, np.searchsorted(np.unique(labels[labels >= 0]), labels))

    def _set_topics(self, labels: np.ndarray, theta: np.ndarray) -> None:
        member, empty, K = labels >= 0, self.empty_documents(), theta.shape[1]
        theta[empty] = theta[~empty].mean(axis=0)
        self._set_estimates(theta, normalize_rows(stages.class_tfidf(self.topic_counts_.toarray())))
        self.labels_, self.n_outliers_ = labels, int((~member & ~empty).sum())
        self.topic_embeddings_ = normalize(one_hot(labels, K).T @ self.embeddings_)
        self.cosines_ = self._cosines(self.embeddings_, theta)
        self.history_ = as_history([self.cosines_[~empty].mean()], "mean cosine")

    def _cosines(self, embeddings: np.ndarray, theta: np.ndarray) -> np.ndarray:
        return np.einsum("de,de->d", embeddings, self.topic_embeddings_[strongest(theta)])

    def reassign_outliers(self) -> Self:
        """Put each outlier, now and in future, in the topic that its neighbours vote for.

        The topics keep their numbers and names, and their words are weighted afresh.
        """
        check_is_fitted(self)
        self.keep_outliers = False
        self.topic_counts_ = self.topic_counts_ + self.outlier_counts_
        self.outlier_counts_ = csr_array(self.topic_counts_.shape)
        labels = np.where(self.empty_documents(), -1, strongest(self.doc_topic_))
        self._set_topics(labels, one_hot(labels, len(self.topic_names_)))
        return self

    def embed(self, X: Any, embeddings: Any = None) -> np.ndarray:
        """Embeddings as this model makes them. A training document's is looked up."""
        check_is_fitted(self)
        texts: Any = as_texts(X) if is_text(X) else getattr(X, "texts", None)
        keys = digests(self.read(X).counts if texts is None else texts)
        if not len(keys):
            raise ValueError("There are no documents. Pass at least one.")
        if embeddings is not None:
            require_aligned(getattr(X, "metadata", X), embeddings)
            vectors = given_embeddings(embeddings, len(keys), texts)
            if vectors.shape[1] != self.embeddings_.shape[1]:
                raise ValueError(
                    f"These embeddings have {vectors.shape[1]} columns, and the model's have "
                    f"{self.embeddings_.shape[1]}. Make them with the same encoder."
                )
            return vectors
        if np.array_equal(keys, self.digests_):  # copies of a text may have been given their own
            return self.embeddings_.copy()
        rows = first_rows(keys, self.digests_)
        vectors = self.embeddings_[rows] * (rows >= 0)[:, None]
        new = [d for d in np.flatnonzero(rows < 0) if texts is None or has_letters(texts[d])]
        if new and (texts is None or self.probe_ is None):
            raise ValueError(
                "To embed new documents, this model needs their texts and its encoder. Pass "
                "embeddings=, or fit with an encoder= that names the one that made them."
            )
        if new:
            *vectors[new], probe = encode(self.own_encoder(), [*self._as_read(texts[new]), PROBE])
            if not _agree(probe, self.probe_):
                raise ValueError("This is not the encoder that the model was fitted with. Refit.")
        return vectors

    def _place(self, embeddings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """θ for these embeddings, and whether each is an outlier."""
        member, stray = self.labels_ >= 0, self._outliers()
        labels, K, empty = self.labels_[member], len(self.topic_names_), is_blank(embeddings)
        neighbours, cosines = nearest(embeddings, self.embeddings_[member], VOTERS)
        theta, outlier = vote(labels[neighbours], cosines, K), np.zeros(len(embeddings), bool)
        if self.keep_outliers and (self._uses_hdbscan() or stray.any()):
            reach = pd.Series(self.cosines_[member]).groupby(labels).min().to_numpy()
            outlier = self._cosines(embeddings, theta) < reach[strongest(theta)] - 1e-6
        if stray.any():
            _, with_outlier = nearest(embeddings, self.embeddings_[stray], 1)
            outlier |= with_outlier[:, 0] > cosines.max(axis=1)
        theta[empty] = self.topic_share_
        return theta, outlier & ~empty

    def transform(self, X: Any, embeddings: Any = None) -> np.ndarray:
        """Each document's shares of the votes of its ten nearest clustered documents."""
        return self._labelled(self._place(self.embed(X, embeddings))[0], X)

    def predict(self, X: Any, embeddings: Any = None) -> np.ndarray:
        """Each document's topic, or −1 if it is empty or an outlier.

        It is an outlier if its nearest training document is one, or if it lies further from its
        topic's centre than any member does.
        """
        vectors = self.embed(X, embeddings)
        theta, outlier = self._place(vectors)
        return np.where(outlier | is_blank(vectors), -1, strongest(theta))

    def apply(self, X: Any, covariates: Any = None, embeddings: Any = None) -> pd.DataFrame:
        """As for other models, with a column that flags the outliers, which get no topic."""
        X = self._as_corpus(X)
        vectors = self.embed(X, embeddings)
        theta, outlier = self._place(vectors)
        return self._applied(X, self.read(X), theta, empty=is_blank(vectors), outlier=outlier)

    def score(self, X: Any, y: None = None) -> float:
        """The documents' mean cosine with the centres of their topics."""
        vectors = self.embed(X)
        return float(self._cosines(vectors, self._place(vectors)[0]).mean())

    def complete(self, documents: NewDocuments, smoothing: float = 0) -> tuple[float, Any]:
        raise ValueError(
            "EmbeddingTopics predicts no words, so it has no perplexity. Use coherence."
        )

    def empty_documents(self) -> np.ndarray:
        return is_blank(self.embeddings_)

    def _outliers(self) -> np.ndarray:
        return (self.labels_ < 0) & ~self.empty_documents()

    def _flags(self) -> dict[str, np.ndarray]:
        return super()._flags() | {"outlier": self._outliers()}

    def typicality(self) -> np.ndarray:
        member = one_hot(self.labels_, len(self.topic_share_)) > 0
        return np.where(member, self.cosines_[:, None], -np.inf)

    def least_size(self) -> int:
        """The `min_topic_size` in force."""
        return self.min_topic_size or max(10, int((~self.empty_documents()).sum()) // 200)

    def own_encoder(self) -> Any:
        """The encoder in force, or None if the embeddings were given and none was named."""
        return self.encoder_ if _is(self.encoder, "auto") else self.encoder

    def _uses_hdbscan(self) -> bool:
        return self.clusterer is None and self.n_topics is None

    def _require_made_by_encoder(self, texts: np.ndarray, vectors: np.ndarray) -> None:
        if self.own_encoder() is not None and (used := np.flatnonzero(vectors.any(axis=1))).size:
            row = min(used, key=lambda d: len(texts[d]))  # the least likely to have been cut off
            if not _agree(encode(self.own_encoder(), texts[[row]])[0], vectors[row]):
                raise ValueError(
                    f"Row {row} of the embeddings is not what the encoder gives for its text. "
                    "Check their order, or leave encoder= out."
                )

    def _check_settings(self, corpus: Corpus) -> None:
        if self.min_topic_size is not None:
            require_count("min_topic_size", self.min_topic_size, least=2)
        stages.require_stage("reducer", self.reducer, "fit_transform", "umap")
        stages.require_stage("clusterer", self.clusterer, "fit_predict")
        if self.clusterer is not None and self.n_topics is not None:
            raise ValueError("A clusterer decides the number of topics. Leave n_topics out.")
        if self._uses_hdbscan() and len(corpus) > MAX_FOR_HDBSCAN:
            raise ValueError(f"HDBSCAN takes up to {MAX_FOR_HDBSCAN:,} documents. Give n_topics.")
        self._require_enough(len(corpus))

    def _require_enough(self, n: int) -> None:
        needs_many = _is(self.reducer, "umap") or self._uses_hdbscan()
        least = max(MIN_DOCUMENTS if needs_many else 1, self.n_topics or 1)
        if n < least:
            raise ValueError(
                f"This needs {least} different documents that are not empty, and has at most {n} "
                f"(n_samples={n}). Cut long ones into passages or, in Python, pass reducer=None "
                "and a small n_topics."
            )


def _is(setting: Any, name: str) -> bool:
    return isinstance(setting, str) and setting == name


def _agree(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape == other.shape and one @ other >= SAME
