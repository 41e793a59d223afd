"""Topic models written from scratch, and the package behind the book of the same name."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Each name loads on first use, so that nobody waits for a library that they do not call.
_MODULE_OF = {
    "Corpus": "corpus.corpus",
    "read_corpus": "corpus.files",
    "stream_corpus": "corpus.files.stream",
    "PhraseTokenizer": "corpus.phrases",
    "STOP_WORDS": "corpus.stop_words",
    "tokenize": "corpus.tokenizing",
    "tfidf": "corpus.weighting",
    "datasets": "corpus",
    "LSA": "models.lsa",
    "PLSA": "models.plsa",
    "LDA": "models.lda",
    "OnlineLDA": "models.online",
    "DMR": "models.dmr",
    "Smooth": "models.covariates",
    "NMF": "models.nmf",
    "SphericalKMeans": "models.kmeans",
    "EmbeddingTopics": "models.embedding.model",
    "SentenceEncoder": "models.embedding.encoder",
    "save": "storage",
    "load": "storage",
    "audit": "analysis.audit",
    "perplexity": "analysis.perplexity",
    "coherence": "analysis.coherence",
    "diagnostics": "analysis.diagnostics",
    "frex_words": "analysis.diagnostics",
    "word_intrusion": "analysis.intrusion",
    "stability": "analysis.stability",
    "estimate_effect": "analysis.effects",
    "topics_over_time": "analysis.trends",
    "compare_n_topics": "display.n_topics",
    "plot_n_topics": "display.n_topics",
    "plot_effects": "display.effects",
    "plot_trends": "display.trends",
    "report": "display.report",
    "write_csv": "display.spreadsheet",
    "ldavis": "display.ldavis",
    "plot_top_words": "display.plots",
    "plot_mixtures": "display.plots",
    "plot_history": "display.plots",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'topiclab' has no attribute {name!r}")
    return getattr(import_module(f"topiclab.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
