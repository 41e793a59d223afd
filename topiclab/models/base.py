"""What every model shares: taking input in, and scikit-learn's estimator interface."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from topiclab.corpus.corpus import Corpus, count_texts
from topiclab.corpus.counting import Counted, as_counts, clean_words, match_columns
from topiclab.corpus.documents import as_metadata, as_texts, require_aligned
from topiclab.corpus.phrases import differ_in_phrases
from topiclab.corpus.tokenizing import Tokenizer
from topiclab.models.checks import require_count
from topiclab.models.reading import Readable

MAX_CELLS = 1_000_000_000  # of a documents × topics or topics × words table: 8 GB of floats


class NewDocuments(NamedTuple):
    """Documents in a fitted model's columns."""

    counts: csr_array
    unknown: np.ndarray  # for each document, the tokens that training never saw
    bare: bool  # whether they came as a matrix, which is used as given
    covariates: Any  # their metadata, or None


class TopicModel(Readable, TransformerMixin, BaseEstimator):
    """The base of all models.

    Attributes:
        vocabulary_: The word of each column. A bare matrix's columns are called "0", "1", …
        topic_names_: A name for each topic, empty until `name_topics` gives one.
        topic_share_: How much of the corpus each topic accounts for.
        history_: The objective by iteration, as a labelled Series.
        seed_: The seed that the fit used. As `random_state`, it repeats the fit.
    """

    finds_n_topics = False  # whether n_topics may be None
    n_topics: Any
    random_state: Any
    history_: pd.Series

    def fit(self, X: Any, y: None = None) -> Self:
        """Fit to a Corpus, a list of texts (with default filters) or a documents × words matrix."""
        self._fit(self._take_in(X))
        return self._finish()

    def refit(self, X: Any, seed: int) -> Self:
        """Return a new model like this one, fitted to the training documents X from `seed`."""
        return self.reseeded(seed).fit(X)

    def reseeded(self, seed: int) -> Self:
        """Return an unfitted copy whose start depends on `seed`."""
        return clone(self).set_params(random_state=seed)

    def _take_in(self, X: Any) -> Corpus:
        for learned in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, learned)  # a fit that fails must not leave half of the last one
        if self.n_topics is not None or not self.finds_n_topics:
            require_count("n_topics", self.n_topics)
        corpus = Corpus.from_texts(X) if is_text(X) else X
        self.takes_matrix_ = not isinstance(corpus, Corpus)
        if self.takes_matrix_:
            counts = self._validated(X, reset=True)
            words = getattr(self, "feature_names_in_", map(str, range(counts.shape[1])))
            ids = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(counts.shape[0])
            corpus = Corpus(Counted(counts, clean_words(words)), pd.DataFrame(index=ids))
        if not corpus.counts.nnz:
            raise ValueError("Every document is empty. Pass documents that hold some words.")
        self._require_room(int(self.n_topics or 1), corpus)
        self._remember(corpus)
        return corpus

    def _require_room(self, n_topics: int, corpus: Corpus) -> None:
        if n_topics * max(corpus.shape) > MAX_CELLS:
            raise ValueError(
                f"n_topics={n_topics} on {corpus!r} needs a table of over {MAX_CELLS:,} "
                "numbers. Use fewer topics, documents or words."
            )

    def _finish(self) -> Self:
        self.topic_names_ = [""] * len(self.topic_share_)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return (documents, topics) weights for a Corpus, a list of texts or a matrix.

        Texts are tokenised as the training texts were, and a Corpus is matched by word. Unknown
        words are ignored. A document's result does not depend on the others.
        """
        return self._labelled(self._transform(self.read(X)), X)

    def apply(self, X: Any, covariates: Any = None) -> pd.DataFrame:
        """`document_table` for new documents, with how much of each the model could read.

        `tokens` counts the words that it knows and `unknown` the others, stop words aside.
        `coverage` is the known share. A document with no known word is flagged as `empty`, and
        gets no topic and no weights. `covariates` is for DMR, as in its `transform`.
        """
        X = self._as_corpus(X)
        documents = self.read(X, covariates)
        empty = documents.counts.sum(axis=1) == 0
        return self._applied(X, documents, self._transform(documents), empty=empty)

    def _as_corpus(self, X: Any) -> Any:
        check_is_fitted(self)
        return Corpus.unfiltered_texts(X, self.own_tokenizer()) if is_text(X) else X

    def _applied(
        self, X: Any, documents: NewDocuments, scores: np.ndarray, **flags: np.ndarray
    ) -> pd.DataFrame:
        """`apply`'s table. A document with any of the flags gets no topic."""
        known = documents.counts.sum(axis=1)
        coverage = known / (known + documents.unknown).clip(1e-300)
        sizes = {"tokens": known, "unknown": documents.unknown, "coverage": coverage}
        scores = np.where(flags["empty"][:, None], np.nan, scores)
        if isinstance(X, Corpus):
            described = describe_documents(X)
        else:
            described = as_metadata(None, None, len(known), X)
        return self._document_rows(scores, sizes | flags, np.any([*flags.values()], 0), described)

    def _labelled(self, weights: np.ndarray, X: Any) -> Any:
        """Under `set_output`, scikit-learn keeps a table's index, so hand it the corpus's ids."""
        wants_table = getattr(self, "_sklearn_output_config", {}).get("transform") == "pandas"
        return pd.DataFrame(weights, X.ids) if wants_table and isinstance(X, Corpus) else weights

    def fit_transform(self, X: Any, y: None = None) -> np.ndarray:
        """The same as `fit(X).transform(X)`."""
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X).transform(X)

    def read(self, X: Any, covariates: Any = None) -> NewDocuments:
        """Count new documents in this model's columns, setting unknown words apart."""
        check_is_fitted(self)
        bare = not (isinstance(X, Corpus) or is_text(X))
        if bare:
            counts = self._validated(X, reset=False)
            tokens = counts.sum(axis=1)
        else:
            counts, words = self._count(X)
            tokens = counts @ np.array([word not in self.stop_words_ for word in words], dtype=bool)
            counts = match_columns(counts, words, self.vocabulary_)
        if not counts.shape[0]:
            raise ValueError("There are no documents. Pass at least one.")
        counts.data[self.word_counts_[counts.indices] == 0] = 0
        counts.eliminate_zeros()
        require_aligned(X.metadata if isinstance(X, Corpus) else X, covariates)
        if covariates is None and isinstance(X, Corpus):
            covariates = X.metadata
        return NewDocuments(counts, tokens - counts.sum(axis=1), bare, covariates)

    def _fit(self, corpus: Corpus) -> None:
        raise NotImplementedError

    def _transform(self, documents: NewDocuments) -> np.ndarray:
        raise NotImplementedError

    def _remember(self, corpus: Corpus) -> None:
        self.vocabulary_, self.n_features_in_ = corpus.vocabulary, corpus.shape[1]
        self.tokenizer_, self.stop_words_ = corpus.tokenizer, corpus.too_common()
        self.word_counts_, self.document_lengths_ = corpus.counts.sum(axis=0), corpus.lengths
        self.documents_ = describe_documents(corpus)
        if isinstance(self.random_state, int | np.integer):
            self.seed_ = int(self.random_state)
            if not 0 <= self.seed_ < 2**32:
                raise ValueError(f"random_state must be from 0 to 2**32 - 1, not {self.seed_}.")
        else:
            self.seed_ = int(check_random_state(self.random_state).randint(2**31 - 1))

    def _count(self, X: Any) -> tuple[csr_array, np.ndarray]:
        if self.takes_matrix_ and not hasattr(self, "feature_names_in_"):
            raise ValueError(
                "This model was fitted on a bare matrix, so it knows no words. Pass a matrix "
                "with the same columns, or fit it on a Corpus."
            )
        if isinstance(X, Corpus):
            if X.texts is None or not differ_in_phrases(X.tokenizer, self.tokenizer_):
                return X.unfiltered()
            X = X.texts
        return count_texts(as_texts(X), self.own_tokenizer())[:2]

    def own_tokenizer(self) -> Tokenizer:
        """The tokenizer of the training texts, or an error if there is none."""
        if self.tokenizer_ is None:
            raise ValueError(
                "This model was fitted on ready-made tokens or counts, so it cannot tokenise "
                "text in the same way. Pass a Corpus, or give the training Corpus its tokenizer=."
            )
        return self.tokenizer_

    def _validated(self, X: Any, reset: bool) -> csr_array:
        if not reset and not self.takes_matrix_ and isinstance(X, pd.DataFrame):
            if list(X.columns) != list(self.vocabulary_):
                raise ValueError(
                    "This table's columns are not the model's vocabulary. To match them by word, "
                    "pass Corpus.from_counts(table, table.columns); for texts, pass one column."
                )
            X = X.to_numpy()
        matrix = validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=False)
        return as_counts(matrix)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "topic_names_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def is_text(X: Any) -> bool:
    """Whether X is meant as texts, and not as a Corpus or a matrix."""
    if isinstance(X, str | Iterator):
        return True
    columns = list | tuple | np.ndarray | pd.Series | pd.Index | pd.api.extensions.ExtensionArray
    if not isinstance(X, columns) or getattr(X, "ndim", 1) != 1:
        return False
    return any(isinstance(item, str) for item in X) or all(pd.isna(item) is True for item in X)


def describe_documents(corpus: Corpus) -> pd.DataFrame:
    """The metadata, and the start of each text's first line: enough to recognise it by."""
    if corpus.texts is None or "excerpt" in corpus.metadata:
        return corpus.metadata.copy()
    lines = (text.lstrip()[:101].partition("\n")[0].rstrip() for text in corpus.texts)
    return corpus.metadata.assign(excerpt=[s if len(s) <= 100 else s[:99] + "…" for s in lines])


def as_history(values: Any, objective: str, step: str = "iteration") -> pd.Series:
    """Label an objective's values, counting the steps from 1."""
    return pd.Series(values, pd.RangeIndex(1, len(values) + 1, name=step), float, objective)
