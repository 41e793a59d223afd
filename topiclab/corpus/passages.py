"""Cutting a long text into passages."""

import re

import numpy as np

WORD = re.compile(r"\S+\s*")
SENTENCE_END = re.compile(r"""[.!?…。]["'”’)\]]*\s|\n""")


def cut_passages(text: str, max_words: int) -> list[str]:
    """Passages of about equal length that add up to `text`, cut between sentences if possible."""
    words = list(WORD.finditer(text))
    ends_sentence = np.array([bool(SENTENCE_END.search(word.group())) for word in words])
    cuts, start = [0], 0
    while (left := len(words) - start) > max_words:
        aim = left // -(-left // max_words)
        shortest = -(-aim // 2)
        sizes = shortest + np.flatnonzero(ends_sentence[start + shortest - 1 : start + max_words])
        start += int(sizes[abs(sizes - aim).argmin()]) if len(sizes) else aim
        cuts.append(words[start].start())
    return [text[a:b] for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True)]
