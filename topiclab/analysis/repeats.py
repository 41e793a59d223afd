"""What a corpus repeats: whole texts, boilerplate, and phrases that the tokeniser splits."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.tokenizing import HANGUL, normalize

SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s|[\n\[\]【】]")
SEARCHED_LETTERS = 10_000_000  # enough text to see how a frequent pair is written
CANDIDATES = 150


def first_copies(corpus: Corpus) -> np.ndarray:
    """For each document, the row of the first with the same text. An empty one is its own first."""
    if corpus.texts is not None:
        keys: list = [" ".join(normalize(text).split()) for text in corpus.texts]
    else:
        X = corpus.counted.counts
        spans = map(slice, X.indptr[:-1], X.indptr[1:])
        keys = [X.indices[span].tobytes() + X.data[span].tobytes() for span in spans]
    first: dict = {}
    return np.array([first.setdefault(key, row) if key else row for row, key in enumerate(keys)])


def find_boilerplate(texts: Sequence[str]) -> pd.DataFrame:
    """Sentences of five words or more that stand in 2% of these distinct texts, and at least 3."""
    found: Counter[str] = Counter()
    for text in texts:
        sentences = map(str.split, SENTENCE_BREAK.split(text))
        found.update(dict.fromkeys(" ".join(s) for s in sentences if len(s) >= 5).keys())
    rows = [row for row in found.most_common(50) if row[1] >= max(3, 0.02 * len(texts))]
    return pd.DataFrame(rows, columns=["passage", "documents"]).astype({"documents": int})


def find_phrases(corpus: Corpus, texts: Sequence[str]) -> pd.DataFrame:
    """Pairs of words that keep close company, commonest first. `texts` are normalised.

    A pair must stand side by side in 0.5% of the documents and at least 5, with an NPMI of 0.5 or
    more. It must also be written that way, with no dropped particle or number in between.
    """
    counts, words, sequence = corpus.counted
    columns, rows = ["phrase", "documents", "npmi"], []
    if sequence is None or len(sequence) < 2:
        return pd.DataFrame(columns=columns)
    document = np.repeat(np.arange(len(corpus)), counts.sum(axis=1))
    kept = pd.Index(words, dtype=object).isin(corpus.vocabulary)[sequence]
    starts = np.flatnonzero(
        kept[:-1] & kept[1:] & (np.diff(document) == 0) & (np.diff(sequence) != 0)
    )
    codes = sequence[starts].astype(np.int64) * len(words) + sequence[starts + 1]
    pairs, pair_of, times = np.unique(codes, return_inverse=True, return_counts=True)
    spread = np.bincount(pd.unique(pair_of * len(corpus) + document[starts]) // len(corpus))
    first, second = np.divmod(pairs, len(words))
    p, joint = counts.sum(axis=0) / len(sequence), times / len(sequence)
    npmi = np.log(joint / (p[first] * p[second])) / -np.log(joint)
    close = np.flatnonzero((npmi >= 0.5) & (spread >= max(5, 0.005 * len(corpus))))

    step = 1 + sum(map(len, texts)) // SEARCHED_LETTERS
    written = "\n".join(texts[::step]).replace("-", " ")
    for i in close[np.argsort(-spread[close], kind="stable")[:CANDIDATES]]:
        parts, expected = words[[first[i], second[i]]], times[i] / step
        if HANGUL.fullmatch(phrase := "".join(parts)):
            # A compound is one that writers often close up. One syllable is seldom half of one.
            is_written = min(map(len, parts)) > 1 and written.count(phrase) >= expected / 3
        else:
            phrase, is_written = " ".join(parts), written.count(" ".join(parts)) >= 2 * expected / 3
        if is_written:
            rows.append((phrase, spread[i], npmi[i]))
    return pd.DataFrame(rows, columns=columns)
