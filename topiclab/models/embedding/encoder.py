"""A sentence encoder: from texts of any length to vectors of length 1."""

import hashlib
import math
import os
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from topiclab.corpus.documents import as_texts
from topiclab.models.checks import require_count
from topiclab.models.embedding import cache
from topiclab.models.embedding.extras import extra
from topiclab.models.embedding.files import TOKENIZER, locate, settings
from topiclab.models.embedding.networks import Bert, Network, onnx_network
from topiclab.models.embedding.scripts import KOREAN, is_foreign
from topiclab.models.threads import Steps, in_threads
from topiclab.progress import progress

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_WEIGHTS = "onnx/model_quantized.onnx"
KOREAN_SAMPLE = "정부는 올해 교육 예산을 크게 늘렸다"


class Parts(NamedTuple):
    """An encoder in memory."""

    tokenizer: Any
    network: Network
    opening: list[int]  # the special tokens that go before a text
    closing: list[int]  # and after it
    max_tokens: int  # the length that it was made for, or a usual one
    takes_first: bool  # whether a text's vector is its first token's, and not their mean
    width: int
    digest: str


def embed_in_pieces(text: str, parts: Parts, max_tokens: int) -> Steps[np.ndarray]:
    """Cut the tokens into equal pieces that the network can take, and average over them all."""
    ids = np.array(parts.tokenizer.encode(text, add_special_tokens=False).ids, np.int64)
    room = max_tokens - len(parts.opening) - len(parts.closing)
    total = np.zeros(parts.width, np.float32)
    for piece in np.array_split(ids, math.ceil(len(ids) / room)) if len(ids) else []:
        vectors = parts.network(np.array([*parts.opening, *piece, *parts.closing]))
        total += vectors[0] if parts.takes_first else vectors.mean(axis=0)
        yield  # a pause, at which Ctrl-C is heard
    return total / (np.linalg.norm(total) or 1)


@dataclass(frozen=True)
class SentenceEncoder:
    """Call it on texts to get their embeddings, as rows of length 1. A blank text gets zeros.

    Each text is embedded alone, so its row does not depend on the others. A long one is embedded
    in pieces, which are averaged. An encoder that cannot read Korean refuses it.

    Args:
        name: A model on the Hugging Face Hub, or a local folder. It must have `tokenizer.json`,
            and either an ONNX export or, for a BERT, `model.safetensors`.
        weights: The file of weights within it, such as "onnx/model.onnx". The default is the
            first that is found; for the default encoder it is the 8-bit export.
        max_tokens: The length of a piece. The default is the encoder's own setting, or else 256.
        cache: Whether to keep the embeddings on disk, and reuse them.
    """

    name: str = ENGLISH
    weights: str | None = None
    max_tokens: int | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        folder = os.path.expanduser(self.name)  # a relative one would be lost when saved
        object.__setattr__(
            self, "name", os.path.abspath(folder) if os.path.isdir(folder) else folder
        )
        if self.max_tokens is not None:
            require_count("max_tokens", self.max_tokens, least=8)

    def __call__(self, texts: Iterable[str | None]) -> np.ndarray:
        clean = [unicodedata.normalize("NFKC", text.strip()) for text in as_texts(texts)]
        parts = self.parts()
        self._require_readable(clean, parts)
        max_tokens = self.max_tokens or parts.max_tokens
        if max_tokens > parts.max_tokens:
            raise ValueError(f"{self.name} takes max_tokens of up to {parts.max_tokens}.")
        keys = [hashlib.sha256(f"{parts.digest} {max_tokens} {t}".encode()).digest() for t in clean]
        known, fresh = cache.recall(keys) if self.cache else {}, {}
        missing = {key: text for key, text in zip(keys, clean, strict=True) if key not in known}
        vectors = in_threads(lambda t: embed_in_pieces(t, parts, max_tokens), missing.values())
        try:
            with threadpool_limits(1, "blas") if len(missing) > 1 else nullcontext():
                for key, vector in zip(
                    missing, progress(vectors, "Embedding", len(missing)), strict=True
                ):
                    known[key] = fresh[key] = vector
        finally:  # what was done before Ctrl-C need not be done again
            if self.cache and fresh:
                cache.remember(fresh)
        return np.array([known[key] for key in keys], np.float32).reshape(-1, parts.width)

    def parts(self) -> Parts:
        """The tokeniser and the network, which are loaded once."""
        weights = self.weights or (ENGLISH_WEIGHTS if self.name == ENGLISH else None)
        folder, path = locate(self.name, weights)
        return _load(folder, path, path.stat().st_mtime_ns)

    def _require_readable(self, texts: list[str], parts: Parts) -> None:
        sample = parts.tokenizer.encode(KOREAN_SAMPLE, add_special_tokens=False).ids
        # An English tokeniser spells Korean out letter by letter, or calls its words unknown.
        if len(sample) <= len(KOREAN_SAMPLE) and len(set(sample)) > len(sample) / 2:
            return
        korean = np.array(
            [not text.isascii() and bool(KOREAN.search(text)) for text in texts], bool
        )
        unread = is_foreign(texts) & (korean | (self.name == ENGLISH))
        mend = f"Use a multilingual encoder, such as {MULTILINGUAL!r}."
        if unread.any():
            script = "Korean" if korean[unread.argmax()] else "in a script other than Latin"
            raise ValueError(
                f"{texts[unread.argmax()][:30]!r} is {script}, which the encoder {self.name!r} "
                f"cannot read ({unread.sum():,} such texts in all). {mend} Or leave them out."
            )
        if korean.any():
            message = f"{korean.sum():,} texts hold a little Korean, which {self.name!r} cannot"
            warnings.warn(f"{message} read. If it matters: {mend}", stacklevel=3)


def default_encoder(texts: Iterable[str]) -> str:
    """The English encoder, unless any text is largely in another script."""
    return MULTILINGUAL if is_foreign(texts).any() else ENGLISH


@lru_cache(maxsize=2)
def _load(folder: Any, path: Any, _modified: int) -> Parts:
    tokenizers = extra("tokenizers")
    try:
        config, pooling = settings(folder, "config.json"), settings(folder, "1_Pooling/config.json")
        modes = [name.removeprefix("pooling_mode_") for name, on in pooling.items() if on is True]
        modes = [mode for mode in modes if mode != "include_prompt"]
        steps = {step["type"].rpartition(".")[2] for step in settings(folder, "modules.json")}
        if steps - {"Transformer", "Pooling", "Normalize"} or modes not in (
            [],
            ["mean_tokens"],
            ["cls_token"],
        ):
            raise ValueError("it does more than take its first token's vector, or their mean")
        editable = tokenizers.Tokenizer.from_file(folder / TOKENIZER)
        editable.truncation = editable.padding = None  # the file's own would cut long texts off
        tokenizer = editable.compile()
        network = onnx_network(path) if path.suffix == ".onnx" else Bert(path, config)
        wrapped, bare = (tokenizer.encode("a", add_special_tokens=on).ids for on in (True, False))
        _, width = network(np.array(wrapped)).shape
    except ImportError:
        raise
    except Exception as error:  # each library has its own, for a damaged or foreign file
        raise ValueError(f"Could not use the encoder in {folder}: {error}") from error
    start, takes_first = wrapped.index(bare[0]), modes == ["cls_token"]
    usual = min(256, config.get("max_position_embeddings", 256))
    max_tokens = settings(folder, "sentence_bert_config.json").get("max_seq_length") or usual
    digest = hashlib.sha256((folder / TOKENIZER).read_bytes() + bytes([takes_first]))
    with path.open("rb") as file:
        hashlib.file_digest(file, lambda: digest)
    special = wrapped[:start], wrapped[start + len(bare) :]
    return Parts(tokenizer, network, *special, max_tokens, takes_first, width, digest.hexdigest())
