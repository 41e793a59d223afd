"""Reading a file that is larger than memory, a part at a time."""

import gzip
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from topiclab.atomic import PathName
from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import clean_words, document_frequency
from topiclab.corpus.files.columns import find_column
from topiclab.corpus.files.delimited import stream_delimited
from topiclab.corpus.files.formats import json_records
from topiclab.corpus.files.reader import JSON_FILES, TEXT_FILES, kind_of
from topiclab.corpus.filters import KEPT, as_stop_list, judge_words
from topiclab.corpus.stop_words import STOP_WORDS
from topiclab.corpus.tokenizing import Tokenizer, tokenize
from topiclab.progress import progress

PART_LETTERS, PART_DOCUMENTS = 10_000_000, 20_000
COUNTED_WORDS = 2_000_000  # beyond this, the rarer half of the words so far is forgotten


class Stream:
    """A file's documents as a series of Corpus objects with one vocabulary. It can be reread.

    Attributes:
        vocabulary: The word of each column.
        n_documents: The number of documents in the file.
    """

    def __init__(self, path: Path, text: str | None, encoding: str, tokenizer: Tokenizer) -> None:
        self.path, self.text, self.encoding, self.tokenizer = path, text, encoding, tokenizer
        self.vocabulary, self.too_common, self.n_documents = clean_words([]), frozenset[str](), 0

    def __iter__(self) -> Iterator[Corpus]:
        for part in progress(self.unfiltered(), "Reading"):
            yield part.with_vocabulary(self.vocabulary, self.too_common)

    def unfiltered(self) -> Iterator[Corpus]:
        """The parts, with all their words. Ids count from 0 through the whole file."""
        texts, letters, first = [], 0, 0
        for text in self._texts():
            texts.append(text)
            letters += len(text)
            if letters >= PART_LETTERS or len(texts) == PART_DOCUMENTS:
                yield self._part(texts, first)
                texts, letters, first = [], 0, first + len(texts)
        if texts:
            yield self._part(texts, first)

    def _part(self, texts: list[str], first: int) -> Corpus:
        ids = pd.RangeIndex(first, first + len(texts))
        return Corpus.unfiltered_texts(texts, self.tokenizer, ids=ids)

    def _texts(self) -> Iterator[str]:
        kind, is_packed = kind_of(self.path), self.path.suffix.lower() == ".gz"
        if kind not in (*TEXT_FILES, *JSON_FILES, ".csv", ".tsv"):
            raise ValueError(
                f"A stream reads .txt, .csv, .tsv or .jsonl, and not {self.path.name}."
            )
        with (gzip.open if is_packed else open)(self.path, "rt", encoding=self.encoding) as file:
            if kind in TEXT_FILES and self.text is None:
                yield from file
            elif self.text is None:
                raise ValueError("Name the column that holds the text.")
            elif kind in JSON_FILES:
                key = None
                for record in json_records(file):
                    key = key or find_column(self.text, record)
                    yield "" if record.get(key) is None else str(record[key])
            else:
                yield from stream_delimited(file, self.text)

    def __repr__(self) -> str:
        return f"Stream({self.n_documents:,} documents, {len(self.vocabulary):,} words)"


def stream_corpus(
    path: PathName,
    text: str | None = None,
    encoding: str = "utf-8-sig",
    *,
    min_df: float = 5,
    max_df: float = 1.0,
    max_words: int = 100_000,
    stop_words: Iterable[str] | None = STOP_WORDS,
    tokenizer: Tokenizer | None = None,
) -> Stream:
    """Read a file once to choose its vocabulary, and return a stream for `OnlineLDA.fit`.

    The file may be of any size: text with a document a line, or CSV, TSV or JSON Lines with a
    `text` column, each optionally gzipped. The encoding is not detected. The filters are those
    of `Corpus.from_texts`, and then the `max_words` in the most documents are kept.
    """
    if not isinstance(max_words, int) or max_words < 1:
        raise ValueError(f"max_words must be a whole number, 1 or more, not {max_words!r}.")
    stream = Stream(Path(path).expanduser(), text, encoding, tokenizer or tokenize)
    stop_list, found = as_stop_list(stop_words), Counter[str]()
    for part in progress(stream.unfiltered(), "Choosing the vocabulary"):
        stream.n_documents += len(part)
        found.update(
            dict(zip(part.vocabulary, document_frequency(part.counts).tolist(), strict=True))
        )
        if len(found) > COUNTED_WORDS:
            found = Counter(dict(found.most_common(COUNTED_WORDS // 2)))
    words = clean_words(sorted(found))
    frequency = np.array([found[word] for word in words])
    verdicts = judge_words(frequency, stream.n_documents, words, stop_list, min_df, max_df)
    kept = np.flatnonzero(verdicts == KEPT)
    stream.vocabulary = words[
        np.sort(kept[np.argsort(-frequency[kept], kind="stable")[:max_words]])
    ]
    stream.too_common = stop_list.union(words[verdicts == "max_df"])
    return stream
