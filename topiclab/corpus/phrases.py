"""The default tokeniser, with some phrases kept whole and some passages left out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from topiclab.corpus.tokenizing import HANGUL, normalize, tokenize, tokenize_all

JOINERS = r"[\s\-‐–]"
# How a particle, a copula or a verb ending can begin. Anything else continues the word.
ENDING = "[이가은는을를의에엔도과와만로으께부까처보나라란랑"
ENDING += "입인일였들등적하한할해했합함되된될됐됩님조마밖뿐]"
OTHER_LETTER = r"[^\W가-힣]"  # a Korean particle may follow any word


class PhraseTokenizer:
    """The default tokeniser, taught a corpus's own phrases. It is saved with a model.

    Args:
        phrases: Compounds and phrases to keep as one word, such as "미세먼지" or "health care".
            Case, hyphens and the spacing of a Korean compound do not matter.
        ignore: Passages to remove first, such as a disclaimer that many documents repeat.
    """

    def __init__(self, phrases: Iterable[str] = (), ignore: Iterable[str] = ()) -> None:
        self.phrases, self.ignore = _cleaned(phrases, "phrases"), _cleaned(ignore, "ignore")

    def __call__(self, text: str) -> list[str]:
        return next(self.tokenize_all([text]))

    def tokenize_all(self, texts: Sequence[str]) -> Iterator[list[str]]:
        """Yield each text's words. A made-up word stands in for a phrase meanwhile."""
        stand_in = {_letters(phrase): f"zq{i}qz" for i, phrase in enumerate(self.phrases)}
        phrase_of = {stand_in[_letters(phrase)]: phrase for phrase in self.phrases}
        ignored = self._ignored()
        kept = _any_of(self.phrases, f"{JOINERS}+", spaced=True)

        def prepare(text: str) -> str:
            text = ignored.sub(" ", normalize(text))
            return kept.sub(
                lambda match: (
                    f" {stand_in[_letters(match.group())]}"
                    + " " * text.startswith("'", match.end())
                ),
                text,
            )

        for words in tokenize_all([prepare(text) for text in texts]):
            yield [phrase_of.get(word, word) for word in words]

    def without_ignored(self, texts: Sequence[str]) -> list[str]:
        """The texts, less the ignored passages. One that held any comes back normalised."""
        ignored = self._ignored()
        cuts = (ignored.subn(" ", normalize(text)) for text in texts)
        return [cut if n else text for text, (cut, n) in zip(texts, cuts, strict=True)]

    def _ignored(self) -> re.Pattern[str]:
        return _any_of(self.ignore, r"\s+", spaced=False)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f"PhraseTokenizer(phrases={self.phrases}, ignore={self.ignore})"


def differ_in_phrases(*tokenizers: object) -> bool:
    """Whether these are all the default tokeniser, but taught different things."""
    is_ours = all(each is tokenize or type(each) is PhraseTokenizer for each in tokenizers)
    return is_ours and any(each != tokenizers[0] for each in tokenizers)


def _cleaned(phrases: Any, name: str) -> list[str]:
    listed = None if isinstance(phrases, str) else list(phrases)
    if listed is None or not all(isinstance(p, str) and _letters(p) for p in listed):
        raise ValueError(f"{name} must be a list of strings, none of them blank.")
    return list(dict.fromkeys(" ".join(normalize(phrase).split()) for phrase in listed))


def _letters(phrase: str) -> str:
    return re.sub(JOINERS, "", phrase)


def _any_of(phrases: list[str], gap: str, spaced: bool) -> re.Pattern[str]:
    """Match the longest of these phrases, but never inside a longer word."""
    patterns = []
    for phrase in sorted(phrases, key=len, reverse=True):
        letters = _letters(phrase)
        if spaced and HANGUL.fullmatch(letters):
            # A short compound could also be the end of one word and the start of the next.
            parts = ["", *letters[1:]] if len(letters) >= 4 else phrase[1:].split(" ")
            patterns.append(f"{letters[0]}(?<![가-힣].){' ?'.join(parts)}(?={ENDING}|[^가-힣]|$)")
        else:
            words = filter(None, re.split(gap, phrase))
            first, *others = [[re.escape(letter) for letter in word] for word in words]
            # The test comes after the first letter, so that `re` can skip ahead to that letter.
            first[0] += f"(?<!{OTHER_LETTER}{OTHER_LETTER})"
            body = gap.join("".join(word) for word in [first, *others])
            patterns.append(f"{body}(?!(?<={OTHER_LETTER}){OTHER_LETTER})")
    return re.compile("|".join(patterns) or r"\A(?!)")
