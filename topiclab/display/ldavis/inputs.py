"""Reducing any model to what the panel needs: φ, the topics' sizes, and the words."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse
from sklearn.utils.validation import check_is_fitted

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import as_counts, clean_words, counts_of, match_columns
from topiclab.models.base import TopicModel
from topiclab.models.nmf import as_probabilities
from topiclab.models.probabilistic import ProbabilisticModel, normalize_rows

ARRAYS = ("topic_term_dists", "doc_topic_dists", "doc_lengths", "vocab", "term_frequency")
SIGNED = (
    "LDAvis compares probabilities, and this model's axes are signed, as LSA's are: a negative "
    "weight has no logarithm and is no share of anything. Use NMF, PLSA or LDA."
)


class Topics(NamedTuple):
    """K topics over V words."""

    phi: np.ndarray  # (K, V)
    tokens: np.ndarray  # (K,) each topic's number of tokens
    words: np.ndarray  # (V,)
    shown: np.ndarray  # (V,) False for a word that the corpus never uses


def from_arrays(
    topic_term_dists: Any, doc_topic_dists: Any, doc_lengths: Any, vocab: Any, term_frequency: Any
) -> Topics:
    """Check pyLDAvis's five inputs against each other."""
    given = (topic_term_dists, doc_topic_dists, doc_lengths, term_frequency)
    phi, theta, lengths, frequency = (np.asarray(array, dtype=float) for array in given)
    words, lengths, frequency = _in_column_order(vocab), lengths.ravel(), frequency.ravel()
    if (phi < 0).any():
        raise ValueError(SIGNED)
    if phi.shape[1:] != words.shape or theta.shape != (len(lengths), len(phi)):
        raise ValueError(
            f"The shapes disagree: topic_term_dists {phi.shape} and doc_topic_dists {theta.shape} "
            f"must be (K, {len(words)} words) and ({len(lengths)} documents, K)."
        )
    if frequency.shape != words.shape or len(set(words)) < len(words):
        raise ValueError(
            "vocab must list each word once, and term_frequency give a count for each."
        )
    for name, rows in {"topic_term_dists": phi, "doc_topic_dists": theta[lengths > 0]}.items():
        if not ((rows >= 0).all() and np.allclose(rows.sum(axis=1), 1, atol=1e-3)):
            raise ValueError(f"Each row of {name} must hold probabilities that sum to 1.")
    if not (np.isfinite(lengths).all() and (lengths >= 0).all() and lengths.any()):
        raise ValueError("doc_lengths must count each document's tokens.")
    return Topics(phi, lengths[lengths > 0] @ theta[lengths > 0], words, frequency > 0)


def from_model(model: Any, corpus: Any, vocabulary: Any) -> Topics:
    """Read a topiclab, gensim or scikit-learn model."""
    vocabulary = getattr(model, "feature_names_in_", None) if vocabulary is None else vocabulary
    vocabulary = None if vocabulary is None else _in_column_order(vocabulary)
    if isinstance(model, TopicModel):
        return _from_topiclab(model, corpus, vocabulary)
    if not hasattr(model, "get_topics") and not hasattr(model, "components_"):
        raise ValueError(
            "Pass a fitted topiclab model, a gensim topic model, scikit-learn's NMF or "
            f"LatentDirichletAllocation, or the five arrays {ARRAYS}."
        )
    weights = model.get_topics() if hasattr(model, "get_topics") else model.components_
    if (weights < 0).any():
        raise ValueError(SIGNED)
    if corpus is None:
        raise ValueError("Pass the corpus too: this model does not remember its documents.")
    read = _from_gensim if hasattr(model, "get_topics") else _from_scikit_learn
    theta, counts, words = read(model, corpus, vocabulary)
    phi = normalize_rows(weights.astype(float))
    return from_arrays(phi, theta, counts.sum(axis=1), words, counts.sum(axis=0))


def _in_column_order(vocabulary: Any) -> np.ndarray:
    """The words of a list, of a {column: word} mapping, or of a {word: column} one."""
    if not isinstance(vocabulary, Mapping):
        return clean_words(vocabulary)
    pairs = (pair[::-1] if isinstance(pair[0], str) else pair for pair in vocabulary.items())
    return clean_words(word for _, word in sorted(pairs))


def _from_topiclab(model: TopicModel, corpus: Any, vocabulary: Any) -> Topics:
    if not isinstance(model, ProbabilisticModel):
        raise ValueError(SIGNED)
    check_is_fitted(model)
    if isinstance(corpus, Corpus):
        if not np.array_equal(corpus.lengths, model.document_lengths_) and not model.takes_matrix_:
            raise ValueError("The panel describes the training corpus. Pass that one, or none.")
        if vocabulary is None and model.takes_matrix_:
            vocabulary = corpus.vocabulary
    words = model.vocabulary_ if vocabulary is None else vocabulary
    whole = (model.topic_share_[None], [model.word_counts_.sum()])  # the corpus as one document
    return from_arrays(model.topic_word_, *whole, words, model.word_counts_)


def _from_gensim(model: Any, corpus: Any, vocabulary: Any) -> tuple[np.ndarray, csr_array, Any]:
    from gensim import matutils  # to read its own model, for a user who already has it

    K, V = model.get_topics().shape
    words = clean_words([model.id2word[w] for w in range(V)] if vocabulary is None else vocabulary)
    if isinstance(corpus, Corpus):
        counts = match_columns(*corpus.unfiltered(), words)
    elif issparse(corpus) or isinstance(corpus, np.ndarray):
        counts = as_counts(corpus)
    else:
        try:
            counts = as_counts(matutils.corpus2csc(corpus, num_terms=V).T)
        except (TypeError, ValueError) as error:
            raise ValueError("Pass a Corpus, or gensim's lists of (word id, count).") from error
    model = deepcopy(model)  # gensim's inference advances the model's random numbers
    documents = matutils.Sparse2Corpus(counts, documents_columns=False)
    model.minimum_probability = 0
    mixtures = [model[bow] for bow in documents]
    return normalize_rows(matutils.corpus2dense(mixtures, K).T.astype(float)), counts, words


def _from_scikit_learn(model: Any, corpus: Any, words: Any) -> tuple[np.ndarray, csr_array, Any]:
    if isinstance(corpus, Corpus):
        words = corpus.vocabulary if words is None else words
        corpus = match_columns(*corpus.unfiltered(), words)
    if words is None:
        raise ValueError("Pass vocabulary=, such as the vectorizer's get_feature_names_out().")
    counts = counts_of(corpus, words)
    X = counts.astype(model.components_.dtype)
    if hasattr(model, "feature_names_in_"):
        X = pd.DataFrame(X.toarray(), columns=model.feature_names_in_)
    theta = np.asarray(model.transform(X))
    if not hasattr(model, "doc_topic_prior_"):  # LDA gives shares; a factorisation gives W
        theta = as_probabilities(theta, model.components_)[0]
    return theta, counts, words
