"""Telling which texts an English encoder cannot read."""

from collections.abc import Iterable

import numpy as np
import regex

KOREAN = regex.compile(r"\p{Hangul}")
FOREIGN_SHARE = 0.2  # below this, a text is English with a name or a quotation in it
_LETTERS = regex.compile(r"\p{L}+")
# Outside Korean, a lone letter is a symbol or part of an emoticon.
_NOT_LATIN = regex.compile(r"(?V1)\p{Hangul}+|[[\p{L}\p{M}]--\p{Latin}--\p{Common}]{2,}")


def is_foreign(texts: Iterable[str]) -> np.ndarray:
    """True for each text that has a large share of its letters outside the Latin alphabet."""

    def count(letters: regex.Pattern, text: str) -> int:
        return sum(map(len, letters.findall(text)))

    shares = [0 if t.isascii() else count(_NOT_LATIN, t) / (count(_LETTERS, t) or 1) for t in texts]
    return np.array(shares) >= FOREIGN_SHARE
