"""EmbeddingTopics beside BERTopic on the same embeddings, and the candidates for its encoder."""

from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score as nmi

import topiclab as tl
from topiclab.corpus.corpus import Corpus
from topiclab.models.embedding.encoder import MULTILINGUAL
from topiclab.models.embedding.extras import extra

SEEDS = range(5)


def news_two_ways() -> dict[str, Corpus]:
    """The BBC news without repeated headlines, as headlines and as whole articles."""
    news = tl.datasets.bbc_news()
    news = news[~news.metadata["headline"].duplicated()]
    headlines = Corpus.from_texts(news.metadata["headline"], news.metadata, min_df=2)
    return {"headlines": headlines, "articles": news}


def ours(corpus: Corpus, vectors: np.ndarray, K: int | None, seed: int) -> tuple[float, Any, Any]:
    """The seconds from texts and embeddings to a fit, its labels, and those with no outliers."""
    start = perf_counter()
    model = tl.EmbeddingTopics(K, random_state=seed).fit(corpus.texts, embeddings=vectors)
    return perf_counter() - start, model.labels_, model.reassign_outliers().labels_


def theirs(corpus: Corpus, vectors: np.ndarray, K: int | None, seed: int) -> tuple[float, Any, Any]:
    """The same for BERTopic, with its default stages but for a seed or, given K, k-means."""
    from bertopic import BERTopic

    reducer = extra("umap").UMAP(15, 5, "cosine", min_dist=0.0, random_state=seed)
    model = BERTopic(umap_model=reducer, hdbscan_model=K and KMeans(K, random_state=seed))
    texts, start = list(corpus.texts), perf_counter()
    labels, _ = model.fit_transform(texts, vectors)
    seconds = perf_counter() - start
    if -1 not in labels:
        return seconds, labels, labels
    reassigned = model.reduce_outliers(texts, labels, strategy="embeddings", embeddings=vectors)
    return seconds, labels, reassigned


def compare(corpus: Corpus, truth: pd.Series) -> pd.DataFrame:
    """Means over the seeds. The outliers count as one more cluster until they are reassigned."""
    vectors, rows = tl.SentenceEncoder()(corpus.texts), []
    for library, fit in {"topiclab": ours, "BERTopic": theirs}.items():
        fit(corpus[:500], vectors[:500], 2, 0)  # compile
        for clusterer, K in {"HDBSCAN": None, "k-means": truth.nunique()}.items():
            for seed in SEEDS:
                seconds, labels, reassigned = fit(corpus, vectors, K, seed)
                found = (max(labels) + 1, np.less(labels, 0).mean())
                scores = (nmi(truth, labels), nmi(truth, reassigned))
                rows.append((clusterer, library, *found, *scores, scores[0], seconds))
    columns = ["topics", "outliers", "NMI", "reassigned", "its spread", "seconds"]
    table = pd.DataFrame(rows, columns=["clusterer", "library", *columns])
    summaries = dict.fromkeys(columns, "mean") | {"its spread": "std", "seconds": "median"}
    return table.groupby(["clusterer", "library"]).agg(summaries)


def against_bertopic() -> pd.DataFrame:
    """Agreement with the news sections."""
    return pd.concat(
        {name: compare(c, c.metadata["section"]) for name, c in news_two_ways().items()}
    )


def encoders() -> pd.DataFrame:
    """Each encoder's speed on the headlines, and how well five topics then match the sections."""
    headlines, rows = news_two_ways()["headlines"], {}
    candidates = {
        "all-MiniLM-L6-v2, 8-bit": tl.SentenceEncoder(cache=False),
        "all-MiniLM-L6-v2": tl.SentenceEncoder(weights="onnx/model.onnx", cache=False),
        "all-MiniLM-L12-v2": tl.SentenceEncoder(
            "sentence-transformers/all-MiniLM-L12-v2", cache=False
        ),
        "multilingual": tl.SentenceEncoder(MULTILINGUAL, cache=False),
    }
    for name, encoder in candidates.items():
        encoder.parts()
        start, vectors = perf_counter(), encoder(headlines.texts)
        speed = len(vectors) / (perf_counter() - start)
        fits = [ours(headlines, vectors, 5, seed)[1] for seed in SEEDS]
        agreement = np.mean([nmi(headlines.metadata["section"], labels) for labels in fits])
        rows[name] = {"headlines a second": speed, "NMI": agreement}
    return pd.DataFrame(rows).T
