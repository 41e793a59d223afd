"""Documents that show a topic at work, with its words marked."""

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.phrases import OTHER_LETTER
from topiclab.corpus.tokenizing import HANGUL
from topiclab.models.base import TopicModel

N_EXAMPLES, N_MARKED, LETTERS, SEARCHED = 3, 25, 360, 50_000


class Example(NamedTuple):
    """An excerpt, as alternate pieces of plain and marked text."""

    id: Any
    weight: float
    pieces: list[str]


def examples(model: TopicModel, corpus: Corpus) -> list[list[Example]]:
    """For each topic, its strongest documents that are not very short and not much alike."""
    if corpus.texts is None:
        return [[] for _ in model.topic_names_]
    enough = np.quantile(corpus.lengths[~corpus.is_empty], 0.25)
    found: list[list[Example]] = []
    for scores, columns in zip(model.typicality().T, model.top_word_columns(N_MARKED), strict=True):
        usable = np.flatnonzero((corpus.lengths >= enough) & (scores > 0))
        rows = _unlike(corpus, usable[np.argsort(-scores[usable], kind="stable")[:100]])
        pattern = _any_word(model.vocabulary_[columns])
        weights = model.document_scores()[:, len(found)][rows]
        pieces = [_excerpt(corpus.texts[row], pattern) for row in rows]
        found.append(list(map(Example, corpus.ids[rows], weights, pieces)))
    return found


def _unlike(corpus: Corpus, ranked: np.ndarray) -> list[int]:
    """The first few that share under four fifths of their words with any before them."""
    chosen: dict[int, set[int]] = {}
    for row in ranked:
        words = set(corpus.counts[[row]].indices)
        if all(len(words & other) < 0.8 * min(len(words), len(other)) for other in chosen.values()):
            chosen[row] = words
        if len(chosen) == N_EXAMPLES:
            break
    return list(chosen)


def _any_word(words: np.ndarray) -> re.Pattern[str]:
    patterns = []
    for word in sorted(filter(None, words), key=len, reverse=True):
        if HANGUL.fullmatch(word):  # a particle may follow; one syllable needs more care than that
            alone = rf"\b{word}(?=(?:[이가은는을를의에도과와만로]|으로|에서)?\b)"
            patterns.append(alone if len(word) == 1 else (" ?" * (len(word) > 3)).join(word))
        else:
            spelled = r"[\s-]".join(map(re.escape, word.split(" ")))
            patterns.append(rf"(?<!{OTHER_LETTER}){spelled}(?!{OTHER_LETTER})")
    return re.compile(f"({'|'.join(patterns) or '(?!)'})", re.I)


def _excerpt(text: str, pattern: re.Pattern[str]) -> list[str]:
    """The stretch of the text that holds the most marked words."""
    text = " ".join(unicodedata.normalize("NFC", text[:SEARCHED]).split())
    hits, start = np.array([match.start() for match in pattern.finditer(text)]), 0
    if len(hits) and len(text) > LETTERS:
        within = np.searchsorted(hits, hits + LETTERS - 60) - np.arange(len(hits))
        start = max(0, min(hits[within.argmax()] - 40, len(text) - LETTERS))
        start = text.rfind(" ", max(0, start - 20), start) + 1 or start
    end = start + LETTERS + 20
    if end < len(text):
        end = max(text.rfind(" ", end - 20, end), end - 20)
    return pattern.split("… " * bool(start) + text[start:end] + " …" * bool(end < len(text)))
