"""The paragraph that says how a model was made."""

import platform
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import PurePath

import numpy as np

import topiclab
from topiclab.corpus.corpus import Corpus
from topiclab.corpus.phrases import PhraseTokenizer
from topiclab.corpus.tokenizing import HANGUL, tokenize
from topiclab.models.base import TopicModel
from topiclab.models.embedding.encoder import SentenceEncoder
from topiclab.models.embedding.model import EmbeddingTopics
from topiclab.models.embedding.stages import describe_stage

DESCRIPTIONS = {
    "LSA": "latent semantic analysis",
    "PLSA": "probabilistic latent semantic analysis, by expectation–maximisation",
    "LDA": "latent Dirichlet allocation, by collapsed Gibbs sampling",
    "OnlineLDA": "latent Dirichlet allocation, by online variational Bayes",
    "DMR": "Dirichlet-multinomial regression, by collapsed Gibbs sampling",
    "NMF": "non-negative matrix factorisation",
    "SphericalKMeans": "spherical k-means",
    "EmbeddingTopics": "clustering sentence embeddings, with class-based TF-IDF for the words",
}
LIBRARIES = ["numpy", "scipy", "numba", "scikit-learn", "pandas"]


def describe_model(model: TopicModel) -> str:
    """The kind of model, in words."""
    return DESCRIPTIONS.get(type(model).__name__, type(model).__name__)


def methods(model: TopicModel, corpus: Corpus, seeds: list[int]) -> str:
    """Enough for a reader to repeat the fit. `seeds` are those of any refits."""
    is_korean = any(map(HANGUL.search, corpus.vocabulary))
    settings = {
        k: v for k, v in model.get_params().items() if k not in ("n_topics", "random_state")
    }
    used = [*LIBRARIES, "kiwipiepy"] if is_korean else [*LIBRARIES]
    if isinstance(model, EmbeddingTopics):
        used += ["umap-learn"] if find_spec("umap") else []
        settings = {"keep_outliers": model.keep_outliers}  # the stages get a sentence
    listed = ", ".join(f"{k}={_brief(v)}" for k, v in settings.items() if v is not None)
    libraries = ", ".join(f"{name} {version(name)}" for name in used)
    sentences = [
        f"The corpus has {len(corpus):,} documents.",
        *_preparation(corpus, is_korean),
        f"That left {corpus.shape[1]:,} words and {corpus.counts.sum():,.0f} tokens, with "
        f"{model.empty_documents().sum() or 'no'} empty documents.",
        f"We fitted {len(model.topic_names_)} topics with {describe_model(model)} ({listed}), "
        f"from seed {model.seed_}.",
    ]
    if hasattr(model, "beta_"):
        sentences.append(
            f"The chain ran for {len(model.history_):,} sweeps, and β ended at {model.beta_:g}."
        )
    if isinstance(model, EmbeddingTopics):
        sentences.append(_stages(model))
    if seeds:
        sentences.append(
            f"To see which topics recur, we refitted from seeds {', '.join(map(str, seeds))}."
        )
    sentences.append(
        f"The software was topiclab {topiclab.__version__}, with Python "
        f"{platform.python_version()}, {libraries}."
    )
    return " ".join(sentences)


def _stages(model: EmbeddingTopics) -> str:
    encoder = model.own_encoder()
    if encoder is None:
        source = "were given"
    elif isinstance(encoder, str | PurePath | SentenceEncoder):
        name = PurePath(encoder.name if isinstance(encoder, SentenceEncoder) else encoder)
        source = (
            f"came from {name.name if name.is_absolute() else name.as_posix()}"  # no user's path
        )
    else:
        source = f"came from {describe_stage(encoder)}"
    reducer = "UMAP" if isinstance(model.reducer, str) else describe_stage(model.reducer)
    reduced = "not reduced" if model.reducer is None else f"reduced by {reducer}"
    if model.clusterer is not None:
        clusterer = describe_stage(model.clusterer)
    elif model.n_topics is None:
        clusterer = f"HDBSCAN, with at least {model.least_size()} documents in a topic"
    else:
        clusterer = "spherical k-means"
    return (
        f"The embeddings {source}, were {reduced}, and were clustered by {clusterer}. "
        f"That left {model.n_outliers_ or 'no'} outliers."
    )


def _preparation(corpus: Corpus, is_korean: bool) -> list[str]:
    tokenizer, said = corpus.tokenizer, []
    if corpus.nested_in:
        said.append(f"They are passages of {corpus.metadata[corpus.nested_in].nunique():,} texts.")
    if tokenizer is tokenize or isinstance(tokenizer, PhraseTokenizer):
        nouns = ", and Korean was reduced to its nouns by the Kiwi analyser" * is_korean
        said.append(f"Texts were lower-cased and cut into words, without numbers{nouns}.")
    else:
        said.append("The words were not cut by topiclab's own tokeniser.")
    if isinstance(tokenizer, PhraseTokenizer):
        counts = f"Phrases kept whole: {len(tokenizer.phrases)}"
        said.append(f"{counts}; repeated passages removed: {len(tokenizer.ignore)}.")
    removed = (
        [f"the words on a stop list of {len(corpus.stop_words):,}"] if corpus.stop_words else []
    )
    if corpus.min_df != 1 or isinstance(corpus.min_df, float):
        removed.append(f"words in fewer than {_documents(corpus.min_df)}")
    if corpus.max_df != 1 or not isinstance(corpus.max_df, float):
        removed.append(f"words in more than {_documents(corpus.max_df)}")
    return said + [f"We removed {', and '.join(removed)}."] * bool(removed)


def _documents(limit: float) -> str:
    return (
        f"{100 * limit:g}% of the documents" if isinstance(limit, float) else f"{limit} documents"
    )


def _brief(setting: object) -> str:
    is_table = len(getattr(setting, "shape", ())) > 1 or (
        isinstance(setting, tuple | list) and len(setting) and np.ndim(setting[0])
    )
    return "a given matrix" if is_table else repr(setting)
