"""Cutting English, Korean and mixed text into words."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from string import punctuation
from typing import Any

import regex

Tokenizer = Callable[[str], list[str]]

HANGUL = re.compile("[가-힣]+")
_LETTER = r"[\p{L}--\p{Hangul}]"
_INSIDE = rf"[{_LETTER}\p{{M}}\d]"
# A letter and at least one more character. "Don't" is one word; a closing 's is left behind.
WORD = regex.compile(rf"(?V1)(?<!{_INSIDE}){_LETTER}(?:{_INSIDE}|'(?!s(?!{_INSIDE})){_LETTER})+")
# Kiwi's time grows faster than a text's length, so it gets a few thousand characters at a time,
# cut at the end of a sentence or failing that at a space.
PIECE = re.compile(r"(?s).{1,4000}(?:\Z|\n|\.\s)|.{1,4000}\s|.{1,4000}")
UNPUNCTUATED = bytes(32 if chr(b) in punctuation.replace("'", "") else b for b in range(256))
NOUN_TAGS = ("NNG", "NNP")  # Kiwi's common and proper nouns


def tokenize(text: str) -> list[str]:
    """Return the words of `text`, in order. This is the default tokeniser.

    Korean is analysed into morphemes, and its nouns are kept, with their prefixes. Any other
    script gives its lower-cased words of two characters or more. Numbers and punctuation are
    dropped.
    """
    return next(tokenize_all([text]))


def tokenize_all(texts: Sequence[str]) -> Iterator[list[str]]:
    """Yield each text's words. Korean is analysed on all cores."""
    words_of = lru_cache(maxsize=None)(words_in)
    for text in spaced_all(texts):
        yield list(chain.from_iterable(map(words_of, text.split())))


def spaced_all(texts: Sequence[str]) -> Iterator[str]:
    """Yield each text normalised or, if it has Korean in it, as its words with spaces between.

    Most strings between spaces recur, so `words_in` need be run only once on each.
    """
    texts = [normalize(text) for text in texts]
    korean = [PIECE.findall(t) if not t.isascii() and HANGUL.search(t) else [] for t in texts]
    if any(korean):
        analyses = _kiwi().tokenize(chain.from_iterable(korean))
    for text, pieces in zip(texts, korean, strict=True):
        if pieces:
            yield " ".join(w for piece in pieces for w in _nouns_and_words(piece, next(analyses)))
        else:
            yield text.encode().translate(UNPUNCTUATED).decode()  # so that more strings recur


def words_in(chunk: str) -> list[str]:
    """The words in a string between two of `spaced_all`'s spaces."""
    is_word = chunk.isalpha() and len(chunk) > 1 if chunk.isascii() else HANGUL.match(chunk)
    return [chunk] if is_word else WORD.findall(chunk)


def normalize(text: str) -> str:
    """Give one spelling to what looks the same: accents, ligatures, case, apostrophes."""
    text = text.encode(errors="replace").decode()  # half an emoji would stop Kiwi and Arrow
    text = text.replace("’", "'").replace("\N{SOFT HYPHEN}", "")
    text = text.replace("™", " ").replace("#", " ")  # Kiwi would skip a hashtag's words
    return unicodedata.normalize("NFKC", text).lower()


def _nouns_and_words(text: str, morphemes: list[Any]) -> list[str]:
    found = [(match.start(), match.group()) for match in WORD.finditer(text)]
    previous_tag, prefix = "", ""
    for morpheme in morphemes:
        # Kiwi can take 법 "law" for the grammatical 법 of 흐르는 법, which follows a verb.
        is_law = morpheme.form == "법" and previous_tag != "ETM"
        if morpheme.tag in NOUN_TAGS or is_law:
            found += [(morpheme.start, noun) for noun in HANGUL.findall(prefix + morpheme.form)]
        # Without its prefix, 불공정 "unfairness" would be counted as 공정 "fairness".
        is_prefix = morpheme.tag == "XPN" and HANGUL.match(text, morpheme.end)
        previous_tag, prefix = morpheme.tag, prefix + morpheme.form if is_prefix else ""
    return [word for _, word in sorted(found, key=lambda pair: pair[0])]


@cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    # Without its dictionary of titles and names that span spaces, a word is always one word.
    return Kiwi(load_multi_dict=False)
