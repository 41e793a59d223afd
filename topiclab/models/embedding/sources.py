"""Where a model's embeddings come from: an encoder's name, a function, or the user's own array."""

import hashlib
import os
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from topiclab.models.embedding.encoder import SentenceEncoder
from topiclab.models.embedding.stages import Unsaved

PROBE = "The committee will publish its report on schools and hospitals next spring."
SAME = 0.95  # the least cosine between two runs of one encoder, allowing for 8-bit weights


def encode(encoder: Any, texts: Any) -> np.ndarray:
    """Unit rows for the texts, and zeros for those with no letter in them."""
    if isinstance(encoder, Unsaved):
        raise ValueError(
            f"The encoder, {encoder.description}, could not be saved with the model. Give it back "
            "with model.set_params(encoder=…), or pass embeddings=."
        )
    if isinstance(encoder, str | os.PathLike):
        encoder = SentenceEncoder(os.fspath(encoder))
    function = getattr(encoder, "encode", encoder)  # as sentence-transformers' models have it
    if not callable(function):
        raise ValueError(f"encoder must be a name, a folder or a function, not {encoder!r:.60}.")
    used = [row for row, text in enumerate(texts) if has_letters(text)]
    vectors = unit_embeddings(function([texts[row] for row in used]), len(used))
    embeddings = np.zeros((len(texts), vectors.shape[1]), np.float32)
    embeddings[used] = vectors
    return embeddings


def has_letters(text: str) -> bool:
    """Whether there is anything in a text to embed."""
    return any(map(str.isalpha, text))


def is_blank(embeddings: np.ndarray) -> np.ndarray:
    """True for each row of zeros, which stands for an empty document."""
    return np.asarray(~embeddings.any(axis=1))


def unit_embeddings(embeddings: Any, n_documents: int) -> np.ndarray:
    """Check the embeddings, and scale each to length 1. A row of zeros stays as it is."""
    rows = np.asarray(embeddings)
    if rows.ndim != 2 or len(rows) != n_documents or rows.dtype.kind not in "biuf" or not rows.size:
        raise ValueError(
            f"The embeddings must be numbers, in a row for each of the {n_documents:,} documents. "
            f"These have the shape {rows.shape}."
        )
    if not (finite := np.isfinite(rows).all(axis=1)).all():
        raise ValueError(
            f"Row {finite.argmin()} of the embeddings holds NaN or infinity. Write zeros for a "
            "document that has no embedding."
        )
    return normalize(rows.astype(float)).astype(np.float32)


def given_embeddings(embeddings: Any, n_documents: int, texts: Any) -> np.ndarray:
    """The user's own as unit rows, with zeros for any text that has no letter."""
    vectors = unit_embeddings(embeddings, n_documents)
    if texts is not None:
        vectors[[not has_letters(text) for text in texts]] = 0
    return vectors


def digests(documents: Any) -> np.ndarray:
    """A number by which to know each text again or, given a matrix, each row of counts."""
    if isinstance(documents, csr_array):
        pairs = np.column_stack([documents.indices, documents.data]).astype("<f8")
        contents = [row.tobytes() for row in np.split(pairs, documents.indptr[1:-1])]
    else:
        contents = [text.encode(errors="replace") for text in documents]
    return np.frombuffer(b"".join(hashlib.sha256(each).digest()[:8] for each in contents), "<i8")


def first_rows(keys: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Where each key first stands in `among`, or −1."""
    distinct, first = np.unique(among, return_index=True)
    return np.append(first, -1)[pd.Index(distinct).get_indexer(keys)]
