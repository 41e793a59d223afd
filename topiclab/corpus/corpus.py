"""The Corpus: a count matrix that remembers its words, its documents and its metadata."""

from collections.abc import Iterable, Mapping, Set
from copy import copy
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.utils import check_random_state

from topiclab.corpus.counting import (
    Counted,
    clean_words,
    count_spaced,
    count_words,
    counts_of,
    document_frequency,
    match_columns,
)
from topiclab.corpus.documents import as_metadata, as_texts, require_same_order, require_unique
from topiclab.corpus.filters import FILTERS, KEPT, as_stop_list, judge_words
from topiclab.corpus.passages import cut_passages
from topiclab.corpus.phrases import PhraseTokenizer
from topiclab.corpus.stop_words import STOP_WORDS
from topiclab.corpus.tokenizing import Tokenizer, spaced_all, tokenize, words_in
from topiclab.progress import progress


class Corpus:
    """Documents as bags of words. Build one with `from_texts`, `from_tokens` or `from_counts`.

    Row i of everything here is input document i: a document with no words is kept, and
    flagged in `is_empty`. `corpus[rows]` selects by position, slice or Boolean mask, and keeps
    the vocabulary.

    Attributes:
        counts: Sparse (CSR) documents × words matrix.
        vocabulary: The word of each column.
        metadata: DataFrame with a row for each document, indexed by `ids`.
        texts: The original texts, or None.
        tokenizer: The function that models apply to new text, or None.
        stop_words: The stop list in force.
        min_df: The lower limit in force on a word's documents.
        max_df: The upper one.
        nested_in: For passages, the metadata column of their sources. Otherwise None.
    """

    def __init__(
        self,
        counted: Counted,
        metadata: pd.DataFrame,
        texts: np.ndarray | None = None,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        if not counted.counts.shape[0]:
            raise ValueError("There are no documents. Pass at least one.")
        # Filtered words stay here: a model must see every word that it knows, whatever this
        # corpus's own filters made of it.
        self.counted = counted
        self._verdicts = np.full(len(counted.words), KEPT)
        self.counts, self.vocabulary = counted.counts, counted.words
        self.metadata, self.texts, self.tokenizer = metadata, texts, tokenizer
        self.stop_words: frozenset[str] = frozenset()
        self.min_df: float = 1
        self.max_df: float = 1.0
        self.nested_in: str | None = None

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str | None],
        metadata: Any = None,
        ids: Any = None,
        *,
        min_df: float | None = None,
        max_df: float = 1.0,
        stop_words: Iterable[str] | None = STOP_WORDS,
        tokenizer: Tokenizer | None = None,
    ) -> Self:
        """Tokenise, count and filter English, Korean or mixed texts.

        Args:
            texts: One string a document. A missing value is an empty document.
            metadata: A table with one row a document, matched by position.
            ids: A unique label for each document. The default is the index of a pandas
                Series, and otherwise 0, 1, 2, …
            min_df: Drop words found in fewer documents than this: a number (int) or a share
                (float). The default is 1, plus 1 for each 500 documents, up to 5.
            max_df: Drop words found in more documents than this: a number or a share.
            stop_words: Words to drop, spelled as the tokenizer returns them, or None.
            tokenizer: A function from a string to a list of words. The default is `tokenize`.
        """
        corpus = cls.unfiltered_texts(texts, tokenizer or tokenize, metadata, ids)
        return corpus.filter(min_df=min_df, max_df=max_df, stop_words=stop_words)

    @classmethod
    def unfiltered_texts(
        cls,
        texts: Iterable[str | None],
        tokenizer: Tokenizer,
        metadata: Any = None,
        ids: Any = None,
    ) -> Self:
        """Tokenise and count, for a fitted model to read. The texts may hold no word at all."""
        strings = as_texts(texts)
        table = as_metadata(metadata, ids, len(strings), texts)
        return cls(count_texts(strings, tokenizer), table, strings, tokenizer)

    @classmethod
    def from_tokens(
        cls,
        tokens: Iterable[Iterable[str]],
        metadata: Any = None,
        ids: Any = None,
        *,
        min_df: float | None = 1,
        max_df: float = 1.0,
        stop_words: Iterable[str] | None = None,
        tokenizer: Tokenizer | None = None,
    ) -> Self:
        """Count lists of words. The arguments are those of `from_texts`, with no filter on.

        Pass the `tokenizer` that made the lists if models are to read new strings.
        """
        counted = count_words(tokens)
        table = as_metadata(metadata, ids, counted.counts.shape[0], tokens)
        corpus = cls(counted, table, tokenizer=tokenizer)
        return corpus.filter(min_df=min_df, max_df=max_df, stop_words=stop_words)

    @classmethod
    def from_counts(
        cls,
        counts: Any,
        vocabulary: Iterable[str],
        metadata: Any = None,
        ids: Any = None,
        *,
        tokenizer: Tokenizer | None = None,
    ) -> Self:
        """Wrap a dense or sparse documents × words matrix. Nothing is filtered."""
        if isinstance(vocabulary, Mapping | Set):
            raise ValueError(
                "vocabulary must list the words in column order, which a dict or set does not. "
                "From a scikit-learn vectorizer, pass get_feature_names_out()."
            )
        words = clean_words(vocabulary)
        require_unique(pd.Index(words), "The vocabulary")
        matrix = counts_of(counts, words)
        if len(words) != matrix.shape[1] or not len(words):
            raise ValueError(
                f"The matrix has {matrix.shape[1]} columns, and the vocabulary {len(words)} words. "
                "Give one word a column; if words are the rows, transpose the matrix."
            )
        table = as_metadata(metadata, ids, matrix.shape[0], counts)
        return cls(Counted(matrix, words), table, tokenizer=tokenizer)

    @property
    def ids(self) -> pd.Index:
        """The label of each document."""
        return self.metadata.index

    @property
    def lengths(self) -> np.ndarray:
        """The number of tokens in each document, after filtering."""
        return self.counts.sum(axis=1)

    @property
    def is_empty(self) -> np.ndarray:
        """True for each document that has no word of the vocabulary."""
        return self.lengths == 0

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of documents and of words."""
        return self.counts.shape

    def filter(
        self,
        *,
        min_df: float | None = 1,
        max_df: float = 1.0,
        stop_words: Iterable[str] | None = None,
    ) -> Self:
        """Return these documents with these filters in place of the present ones."""
        new = copy(self)
        new.metadata = self.metadata.copy()
        new.stop_words = as_stop_list(stop_words)
        new.min_df, new.max_df = min(5, 1 + len(self) // 500) if min_df is None else min_df, max_df
        frequency = document_frequency(self.counted.counts)
        new._verdicts = judge_words(
            frequency, len(self), self.counted.words, new.stop_words, new.min_df, max_df
        )
        new.vocabulary = self.counted.words[new._verdicts == KEPT]
        new.counts = match_columns(*self.unfiltered(), new.vocabulary)
        return new

    def with_vocabulary(self, vocabulary: np.ndarray, stop_words: frozenset[str]) -> Self:
        """Return these documents in the columns of a vocabulary that was chosen elsewhere."""
        new = copy(self)
        new.counts = match_columns(*self.unfiltered(), vocabulary)
        new.vocabulary, new.stop_words = vocabulary, stop_words
        words = pd.Index(self.counted.words, dtype=object)
        new._verdicts = np.select(
            [words.isin(vocabulary), words.isin(stop_words)], [KEPT, "stop_words"], "min_df"
        )
        return new

    def retokenize(self, phrases: Iterable[str] = (), ignore: Iterable[str] = ()) -> Self:
        """Tokenise again, keeping these phrases whole and leaving these passages out.

        They add to any that the corpus already has. See `PhraseTokenizer`.
        """
        old = PhraseTokenizer() if self.tokenizer is tokenize else self.tokenizer
        if not isinstance(old, PhraseTokenizer):
            raise ValueError("This needs the default tokenizer. Add the phrases to your own.")
        new = PhraseTokenizer(phrases, ignore)
        both = PhraseTokenizer(old.phrases + new.phrases, old.ignore + new.ignore)
        return self._from_new_texts(self._texts(), self.metadata, both)

    def passages(self, max_words: int = 200) -> Self:
        """Cut each text into passages of at most this many words, between sentences if possible.

        A passage keeps its document's metadata, and gains `source_id` and `passage` (from 0).
        `split` and `estimate_effect` then treat the passages of one source as one unit.
        """
        if not isinstance(max_words, int | np.integer) or max_words < 1:
            raise ValueError(f"max_words must be a whole number, 1 or more, not {max_words!r}.")
        if {"source_id", "passage"} & set(self.metadata):
            raise ValueError("The metadata already has a column source_id or passage. Rename it.")
        parts = [cut_passages(text, max_words) for text in self._texts()]
        table = self.metadata.iloc[np.repeat(np.arange(len(self)), [len(p) for p in parts])]
        numbers = [number for own in parts for number in range(len(own))]
        table = table.assign(source_id=list(table.index), passage=numbers)
        table.index = [f"{source}/{n}" for source, n in zip(table.index, numbers, strict=True)]
        new = self._from_new_texts(as_texts(chain.from_iterable(parts)), table, self.tokenizer)
        new.nested_in = "source_id"
        return new

    def _texts(self) -> np.ndarray:
        if self.texts is None:
            raise ValueError("This corpus has no texts. Build it with from_texts or read_corpus.")
        return self.texts

    def _from_new_texts(self, texts: np.ndarray, metadata: pd.DataFrame, tokenizer: Any) -> Self:
        new = self.unfiltered_texts(texts, tokenizer, metadata, metadata.index)
        new.nested_in = self.nested_in
        return new.filter(min_df=self.min_df, max_df=self.max_df, stop_words=self.stop_words)

    def unfiltered(self) -> tuple[csr_array, np.ndarray]:
        """Return the counts and the words as they were before any filter."""
        return self.counted.counts, self.counted.words

    def too_common(self) -> frozenset[str]:
        """Return the stop words, and the words that `max_df` removed."""
        return self.stop_words.union(self.counted.words[self._verdicts == "max_df"])

    def summary(self) -> pd.DataFrame:
        """Tabulate what each filter removed and what was kept, with the commonest examples."""
        totals = self.counted.counts.sum(axis=0)
        rows = {}
        for verdict in (*FILTERS, KEPT):
            chosen = np.flatnonzero(self._verdicts == verdict)
            commonest = chosen[np.argsort(-totals[chosen], kind="stable")[:6]]
            rows[verdict] = {
                "words": len(chosen),
                "tokens": totals[chosen].sum(),
                "commonest": ", ".join(self.counted.words[commonest]),
            }
        return pd.DataFrame.from_dict(rows, orient="index")

    def split(self, test_size: float = 0.2, random_state: Any = None) -> tuple[Self, Self]:
        """Split at random into (train, test). `test_size` is a share (float) or a number (int).

        Both parts keep the vocabulary, and their documents keep their order.
        """
        sources = self.metadata[self.nested_in] if self.nested_in else np.arange(len(self))
        unit, n_units = pd.factorize(sources)[0], len(set(sources))
        n_test = (
            test_size if isinstance(test_size, int | np.integer) else round(test_size * n_units)
        )
        if not 0 < n_test < n_units:
            raise ValueError(
                f"test_size={test_size} puts {n_test} of {n_units} documents in the test set. "
                "Each part needs at least one."
            )
        in_test = check_random_state(random_state).permutation(n_units)[unit] < n_test
        return self[~in_test], self[in_test]

    def to_frame(self) -> pd.DataFrame:
        """Return the counts as a dense, labelled table. Meant for small corpora."""
        return pd.DataFrame(self.counts.toarray(), index=self.ids, columns=self.vocabulary)

    def __getitem__(self, rows: Any) -> Self:
        if isinstance(rows, pd.Series) and pd.api.types.is_bool_dtype(rows):
            require_same_order(rows.index, self.ids, "The mask and the corpus")
        rows = np.atleast_1d(np.arange(len(self))[rows])
        subset = copy(self)
        subset.counts, subset.counted = self.counts[rows], self.counted.take(rows)
        subset.metadata = self.metadata.iloc[rows]
        subset.texts = None if self.texts is None else self.texts[rows]
        return subset

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return (
            f"Corpus({len(self):,} documents, {self.shape[1]:,} words, "
            f"{self.counts.sum():,.0f} tokens, {self.is_empty.sum():,} empty)"
        )


def count_texts(texts: np.ndarray, tokenizer: Tokenizer) -> Counted:
    """Tokenise the texts and count their words."""
    if tokenizer is tokenize:
        return count_spaced(progress(spaced_all(list(texts)), "Tokenising", len(texts)), words_in)
    if type(tokenizer) is PhraseTokenizer:
        lists = tokenizer.tokenize_all(list(texts))
    else:
        lists = map(tokenizer, texts)
    return count_words(progress(lists, "Tokenising", len(texts)))
