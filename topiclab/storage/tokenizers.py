"""Saving how a model reads text. A loaded model never reads it in another way unannounced."""

import warnings
from importlib.metadata import version
from typing import Any

import numpy as np

from topiclab.corpus.phrases import PhraseTokenizer
from topiclab.corpus.tokenizing import HANGUL, Tokenizer, tokenize

SAMPLE = "The Cats were running to 3 well-known cafés, weren't they? 학생들이 학교에 갔다. "


def describe_tokenizer(tokenizer: Tokenizer | None, vocabulary: np.ndarray) -> dict[str, Any]:
    """The settings of one of ours, or the name and a sample of the output of any other."""
    if tokenizer is None:
        return {"kind": "none"}
    if tokenizer is tokenize or type(tokenizer) is PhraseTokenizer:
        kiwi = version("kiwipiepy") if any(map(HANGUL.search, vocabulary)) else None
        if tokenizer is tokenize:
            return {"kind": "default", "kiwipiepy": kiwi}
        return {"kind": "phrases", "kiwipiepy": kiwi, **vars(tokenizer)}
    sample = SAMPLE + " ".join(vocabulary[:: 1 + len(vocabulary) // 50])
    name = getattr(tokenizer, "__qualname__", type(tokenizer).__name__)
    return {"kind": "custom", "name": name, "sample": sample, "words": _try(tokenizer, sample)}


def restore_tokenizer(saved: dict[str, Any], given: Tokenizer | None) -> Tokenizer | None:
    """The tokenizer that `saved` describes, which for a custom one must be `given`."""
    if saved["kind"] == "custom":
        if given is None:
            raise ValueError(
                f"This model was fitted with a custom tokenizer, {saved['name']}, which no file "
                "can hold. In Python, hand it back: tl.load(path, tokenizer=…)."
            )
        if _try(given, saved["sample"]) != saved["words"]:
            raise ValueError(
                f"This tokenizer gives other words than {saved['name']}, which the model was "
                "fitted with. Pass that one."
            )
        return given
    own: Tokenizer | None = None if saved["kind"] == "none" else tokenize
    if saved["kind"] == "phrases":
        own = PhraseTokenizer(saved["phrases"], saved["ignore"])
    if given is not None and given != own:
        raise ValueError("This model was not fitted with a custom tokenizer. Omit tokenizer=.")
    if saved.get("kiwipiepy") not in (None, version("kiwipiepy")):
        message = f"This model's Korean was analysed by kiwipiepy {saved['kiwipiepy']}."
        warnings.warn(f"{message} The installed one may cut some words otherwise.", stacklevel=3)
    return own


def _try(tokenizer: Tokenizer, sample: str) -> list[str] | str:
    try:
        return [str(word) for word in tokenizer(sample)]
    except Exception as error:  # one made for other text may refuse ours, and will do so again
        return type(error).__name__
