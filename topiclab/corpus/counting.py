"""Bags of words: building count matrices, checking them, and matching their columns by word."""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, issparse


class Counted(NamedTuple):
    """Documents as counts of words."""

    counts: csr_array  # (D, V)
    words: np.ndarray  # (V,)
    sequence: np.ndarray | None = None  # the column of every token, in reading order

    def take(self, rows: np.ndarray) -> "Counted":
        """The documents at these positions."""
        if self.sequence is None:
            return Counted(self.counts[rows], self.words)
        lengths = self.counts.sum(axis=1)
        shifts = np.repeat(lengths.cumsum()[rows] - lengths[rows].cumsum(), lengths[rows])
        return Counted(
            self.counts[rows], self.words, self.sequence[shifts + np.arange(len(shifts))]
        )


def count_words(documents: Iterable[Iterable[str]]) -> Counted:
    """Count lists of words. The words come in alphabetical order."""
    return _counted(*_numbered(documents))


def count_spaced(texts: Iterable[str], split: Callable[[str], list[str]]) -> Counted:
    """The same for texts, where `split` finds the words in each distinct string between spaces."""
    # Arrow finds the distinct strings several times faster than a dict does.
    lists = pc.ascii_split_whitespace(pa.array(list(texts), pa.large_string()))
    strings = lists.values.dictionary_encode()
    found = list(map(split, strings.dictionary.to_pylist()))
    parts, _, spellings = _numbered([chain.from_iterable(found)])
    part_ends, shape = np.cumsum([0, *map(len, found)]), (len(found), len(parts) + 1)
    words_of = csr_array((np.ones(len(parts), bool), parts, part_ends), shape)  # a row a string
    cut = words_of[strings.indices.to_numpy()]
    return _counted(cut.indices, cut.indptr[lists.offsets.to_numpy()], spellings)


def _counted(sequence: np.ndarray, ends: np.ndarray, spellings: list[str]) -> Counted:
    words = clean_words(spellings)
    vocabulary = np.array(sorted(set(words)), dtype=object)
    index = np.int32 if len(sequence) < 2**31 else np.int64
    sequence = pd.Index(vocabulary, dtype=object).get_indexer(words).astype(index)[sequence]
    shape = (len(ends) - 1, len(vocabulary))
    # Turning the matrix on its side and back sorts each row in one pass.
    by_word = csr_array(
        (np.ones(len(sequence), index), sequence, ends.astype(index)), shape
    ).tocsc()
    by_word.sum_duplicates()
    return Counted(by_word.tocsr().astype(np.int64), vocabulary, sequence)


def _numbered(documents: Iterable[Iterable[str]]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """A number for each string in turn, where each document ends, and the string of each number."""
    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers, ends = array("i"), [0]
    for row, words in enumerate(documents):
        if type(words) is not list and (
            isinstance(words, str | Mapping) or not isinstance(words, Iterable)
        ):
            raise ValueError(
                f"Document {row} is a {type(words).__name__}, not a list of words. A tokenizer "
                "must return a list. Text goes to from_texts, and counts to from_counts."
            )
        numbers.fromlist(list(map(number_of.__getitem__, words)))
        ends.append(len(numbers))
    return np.frombuffer(numbers, np.intc), np.array(ends), list(number_of)


def clean_words(words: Iterable[Any]) -> np.ndarray:
    """Return the words as an array, each in its composed (NFC) spelling."""
    words = list(words)
    for word in words:
        if not isinstance(word, str):
            raise ValueError(f"Words must be strings, but one is {word!r}. Convert it with str().")
    return np.array([unicodedata.normalize("NFC", word) for word in words], dtype=object)


def as_counts(matrix: Any) -> csr_array:
    """Return a tidy sparse copy of a documents × words matrix, or say what is wrong with it."""
    if not issparse(matrix):
        matrix = np.asarray(matrix)
        if matrix.dtype == object and matrix.ndim == 2:  # as pandas' nullable integers arrive
            matrix = pd.DataFrame(matrix).infer_objects().to_numpy()
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise ValueError("Counts must be a matrix of numbers, with a row for each document.")
    wide = np.float64 if matrix.dtype.kind == "f" else np.int64  # so that no sum overflows
    counts = csr_array(matrix.astype(wide))
    counts.sum_duplicates()
    counts.eliminate_zeros()
    refuse_cells(
        counts, ~np.isfinite(counts.data), "NaN or infinite counts", "Write 0 for an absent word."
    )
    refuse_cells(
        counts, counts.data < 0, "Negative values in data", "Pass counts, not centred values."
    )
    return counts


def require_whole(counts: csr_array, user: str) -> None:
    """Refuse weights where `user` works token by token."""
    if counts.dtype.kind != "f":
        return
    refuse_cells(
        counts,
        counts.data != np.floor(counts.data),
        f"{user} needs whole counts, and these look like TF-IDF or other weights",
        "Pass the Corpus, or its raw integer counts.",
    )


def refuse_cells(counts: csr_array, bad: np.ndarray, cause: str, mend: str) -> None:
    """Raise an error that locates the first stored value for which `bad` is true."""
    if bad.any():
        at = bad.argmax()
        row = np.searchsorted(counts.indptr, at, side="right") - 1
        cell = f"row {row}, column {counts.indices[at]} holds {counts.data[at]:g}"
        raise ValueError(f"{cause}: {cell}. {mend}")


def match_columns(counts: csr_array, words: np.ndarray, wanted: np.ndarray) -> csr_array:
    """Rearrange counts of `words` into counts of `wanted`. Other words are left out."""
    column = pd.Index(wanted, dtype=object).get_indexer(pd.Index(words, dtype=object))
    moved = column.astype(counts.indices.dtype)[counts.indices]
    kept = moved >= 0
    ends = np.concatenate([[0], kept.cumsum()])[counts.indptr].astype(counts.indptr.dtype)
    matched = csr_array((counts.data[kept], moved[kept], ends), (counts.shape[0], len(wanted)))
    matched.sort_indices()
    return matched


def counts_of(matrix: Any, words: np.ndarray) -> csr_array:
    """`as_counts`, with a table whose columns are these words put into their order."""
    counts = as_counts(matrix)
    if isinstance(matrix, pd.DataFrame) and Counter(matrix.columns) == Counter(words):
        return match_columns(counts, clean_words(matrix.columns), words)
    return counts


def document_frequency(counts: csr_array) -> np.ndarray:
    """Return the number of documents that hold each word."""
    return np.bincount(counts.indices[counts.data > 0], minlength=counts.shape[1])


def list_tokens(counts: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Spell whole counts out as tokens: document d is `words[starts[d]:starts[d + 1]]`."""
    counts = counts.astype(np.int64, copy=False)
    starts = np.concatenate([[0], counts.sum(axis=1).cumsum()])
    return starts, np.repeat(counts.indices.astype(np.uint32), counts.data)
