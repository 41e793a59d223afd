"""Handing a Corpus to the other libraries."""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

import numpy as np
import pandas as pd
import tomotopy
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import list_tokens


def word_lists(corpus: Corpus) -> list[list[str]]:
    """Each document's tokens."""
    starts, words = list_tokens(corpus.counts)
    return [list(document) for document in np.split(corpus.vocabulary[words], starts[1:-1])]


def tomotopy_lda(corpus: Corpus, **settings: Any) -> tomotopy.LDAModel:
    """An untrained model that holds the documents that are not empty."""
    model = tomotopy.LDAModel(**settings)
    for words in filter(None, word_lists(corpus)):
        model.add_doc(words)
    return model


def tomotopy_phi(model: tomotopy.LDAModel, corpus: Corpus) -> np.ndarray:
    """Its topics, in the corpus's columns."""
    phi = np.full((model.k, corpus.shape[1]), 1e-12)
    columns = pd.Index(corpus.vocabulary).get_indexer(list(model.used_vocabs))
    phi[:, columns] = [model.get_topic_word_dist(k) for k in range(model.k)]
    return phi


def enstop_plsa() -> Any:
    """enstop's pLSA, or None. Its package's other imports need more libraries, and are skipped."""
    spec = find_spec("enstop")
    if spec is None:
        return None
    sys.modules.setdefault("enstop", module_from_spec(spec))
    return import_module("enstop.plsa").plsa_fit


def gensim_mixtures(corpus: Corpus, **settings: Any) -> np.ndarray:
    """Fit gensim's LDA, and return its unnormalised θ."""
    documents = list(Sparse2Corpus(corpus.counts, documents_columns=False))
    model = LdaModel(documents, id2word=dict(enumerate(corpus.vocabulary)), **settings)
    return model.inference(documents)[0]
