"""Each kind of work, done by topiclab and by a peer. Our time is always the whole public call."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import tomotopy
from gensim.corpora import Dictionary
from gensim.matutils import Sparse2Corpus
from gensim.models import CoherenceModel, LdaModel
from scipy.sparse import csr_matrix
from sklearn import cluster, decomposition
from sklearn.feature_extraction.text import CountVectorizer

import topiclab as tl
from benchmarks import peers, scores
from benchmarks.scores import timed
from topiclab.corpus.corpus import Corpus
from topiclab.corpus.counting import list_tokens
from topiclab.models.completion import split_tokens

ALPHA, BETA, SEED = 0.1, 0.01, {"random_state": 0}


class Race(NamedTuple):
    work: str
    our_s: float
    peer_s: float
    our_fit: float
    peer_fit: float


def race(
    work: str, ours: Callable, peer: Callable, score_ours: Callable, score_peer: Callable
) -> Race:
    """Time both, and only then score them."""
    (our_s, our_result), (peer_s, peer_result) = timed(ours), timed(peer)
    return Race(work, our_s, peer_s, score_ours(our_result), score_peer(peer_result))


def trained(make: Callable[[], Any], sweeps: int, workers: int = 1) -> tuple[float, Any]:
    """The time of tomotopy's `train` alone, as the quicker of two if it is short."""
    runs: list[tuple[float, Any]] = []
    while not runs or (len(runs) < 2 and runs[0][0] < 3):
        model, start = make(), perf_counter()
        model.train(sweeps, workers=workers)
        runs.append((perf_counter() - start, model))
    return min(runs, key=lambda run: run[0])


def lda(corpus: Corpus, threads: int = 1) -> Iterator[Race]:
    """100 sweeps with fixed priors. The fit is log P(W, Z) a token."""
    starts, words = list_tokens(corpus.counts)
    docs = np.repeat(np.arange(len(corpus)), np.diff(starts))
    tl.LDA(2, max_iter=1).fit(corpus[:9])  # compile
    for K in (20, 100, 400):

        def make(K: int = K) -> Any:
            peer = peers.tomotopy_lda(corpus, k=K, alpha=ALPHA, eta=BETA, seed=0)
            peer.optim_interval = 0
            return peer

        ours = tl.LDA(
            K, alpha=ALPHA, beta=BETA, learn_priors=False, max_iter=100, n_jobs=threads, **SEED
        )
        (our_s, _), (peer_s, peer) = (
            timed(lambda m=ours: m.fit(corpus)),
            trained(make, 100, threads),
        )
        theirs = [
            np.concatenate([getattr(d, part) for d in peer.docs]) for part in ("words", "topics")
        ]
        fits = (
            scores.log_joint(docs, *z, K, ALPHA, BETA) for z in [(words, ours.assignments_), theirs]
        )
        yield Race(f"LDA, K={K}, threads={threads}", our_s, peer_s, *fits)


def dmr(corpus: Corpus) -> Iterator[Race]:
    """200 sweeps, by the column with the fewest categories. The fit is held-out perplexity."""
    sizes = (
        corpus.metadata.select_dtypes(exclude=["number", "datetime"]).nunique().loc[lambda n: n > 1]
    )
    labels = (
        corpus.metadata[sizes.idxmin()].astype(str) if len(sizes) else np.arange(len(corpus)) % 2
    )
    corpus.metadata["label"] = pd.Series(labels, corpus.ids).astype(str).fillna("")
    train, test = corpus.split(0.1, 0)

    def make() -> Any:
        peer = tomotopy.DMRModel(k=20, seed=0)
        for words, label in zip(peers.word_lists(train), train.metadata["label"], strict=True):
            peer.add_doc(words, metadata=label)
        return peer

    our_s, ours = timed(lambda: tl.DMR(20, "label", max_iter=200, **SEED).fit(train))
    peer_s, peer = trained(make, 200)
    fits = (
        scores.held_out_perplexity(test.counts, phi)
        for phi in (ours.topic_word_, peers.tomotopy_phi(peer, train))
    )
    yield Race("DMR, K=20", our_s, peer_s, *fits)


def plsa(corpus: Corpus) -> Iterator[Race]:
    """50 steps. The fit is the log-likelihood a token."""
    fit, X = peers.enstop_plsa(), csr_matrix(corpus.counts, dtype=np.float32)
    if fit is None:
        print("pLSA needs its peer: pip install --no-deps enstop")
        return
    fit(X[:50], 20, np.ones(50, np.float32), n_iter=2)  # compile
    yield race(
        "pLSA, K=20",
        lambda: tl.PLSA(20, max_iter=50, tol=0, n_init=1, **SEED).fit(corpus),
        lambda: fit(X, 20, np.ones(len(corpus), np.float32), n_iter=50, tolerance=0, **SEED),
        lambda model: scores.log_likelihood(corpus.counts, model.doc_topic_, model.topic_word_),
        lambda factors: scores.log_likelihood(corpus.counts, *factors),
    )


def nmf(corpus: Corpus) -> Iterator[Race]:
    """Until our error is as low as the peer's, or failing that to our own end."""
    X = tl.tfidf(corpus)
    for K in (20, 100):
        peer = decomposition.NMF(K, **SEED)
        peer_s, W = timed(lambda peer=peer: peer.fit_transform(X))
        goal = scores.squared_error(X, W, peer.components_)
        history = tl.NMF(K, **SEED).fit(X).history_
        ours = tl.NMF(K, max_iter=min(int((history > goal).sum()) + 1, len(history)), **SEED)
        our_s, _ = timed(lambda ours=ours: ours.fit(X))
        yield Race(
            f"NMF, K={K}",
            our_s,
            peer_s,
            scores.squared_error(X, ours.weights_, ours.components_),
            goal,
        )


def lsa(corpus: Corpus) -> Iterator[Race]:
    """The fit is the largest error in a singular value, in per cent."""
    X = tl.tfidf(corpus)
    exact = decomposition.TruncatedSVD(100, algorithm="arpack", **SEED).fit(X).singular_values_

    def error(model: Any) -> float:
        return round(100 * abs(model.singular_values_ / exact - 1).max(), 4)

    ours = tl.LSA(100, tol=0.01, **SEED)
    peer = decomposition.TruncatedSVD(100, algorithm="arpack", **SEED)
    yield race("LSA, K=100", lambda: ours.fit(X), lambda: peer.fit(X), error, error)


def kmeans(corpus: Corpus) -> Iterator[Race]:
    """One start, to the end. The fit is the mean cosine."""
    X = tl.tfidf(corpus)

    def score(model: Any) -> float:
        return scores.mean_cosine(X, model.labels_)

    for K in (20, 200):
        ours, peer = (kind(K, n_init=1, **SEED) for kind in (tl.SphericalKMeans, cluster.KMeans))
        yield race(
            f"k-means, K={K}", lambda m=ours: m.fit(X), lambda m=peer: m.fit(X), score, score
        )


def online(corpus: Corpus) -> Iterator[Race]:
    """Each peer makes three passes with our priors. We make as many as it takes to equal it."""
    train, test = corpus.split(0.1, 0)
    own, bags = tl.OnlineLDA(20), list(Sparse2Corpus(train.counts, documents_columns=False))
    words, batch = dict(enumerate(train.vocabulary)), own.batch_size
    priors = {"doc_topic_prior": 1 / 20, "topic_word_prior": own.beta}
    sklearn = decomposition.LatentDirichletAllocation(
        20, learning_method="online", max_iter=3, batch_size=batch, **priors, **SEED
    )
    rivals = {
        "scikit-learn": lambda: sklearn.fit(train.counts).components_,
        "gensim": lambda: LdaModel(
            bags, 20, words, chunksize=batch, passes=3, eta=own.beta, eval_every=None, **SEED
        ).get_topics(),
    }
    for name, fit in rivals.items():
        peer_s, phi = timed(fit)
        goal = scores.held_out_perplexity(test.counts, phi)
        for passes in range(1, 21):
            ours = tl.OnlineLDA(20, max_iter=passes, tol=0, **SEED).fit(train)
            if (reached := scores.held_out_perplexity(test.counts, ours.topic_word_)) <= goal:
                break
        our_s, _ = timed(lambda ours=ours: ours.fit(train))
        yield Race(f"Online LDA ({passes} passes), {name}", our_s, peer_s, reached, goal)


def inference(corpus: Corpus) -> Iterator[Race]:
    """100 sweeps on half of each new document. The fit is the other half's log-likelihood."""
    train, test = corpus.split(0.5, 0)
    shown, hidden = split_tokens(test.counts)
    used = shown.sum(axis=1) > 0
    new = Corpus.from_counts(shown[used], corpus.vocabulary)
    ours, peer = (
        tl.LDA(20, max_iter=100, **SEED).fit(train),
        peers.tomotopy_lda(train, k=20, seed=0),
    )
    peer.train(100, workers=1)
    documents = peers.word_lists(new)
    yield race(
        "Inference, K=20",
        lambda: ours.transform(new),
        lambda: peer.infer([peer.make_doc(words) for words in documents], 100, workers=1)[0],
        lambda theta: scores.log_likelihood(hidden[used], theta, ours.topic_word_),
        lambda theta: scores.log_likelihood(hidden[used], theta, peers.tomotopy_phi(peer, train)),
    )


def coherence(corpus: Corpus) -> Iterator[Race]:
    """Twenty topics, in windows of ten. The fit is the mean NPMI."""
    topics = tl.NMF(20, max_iter=10, **SEED).fit(corpus).top_words().to_numpy().tolist()
    counts, words, sequence = corpus.counted
    texts = [list(text) for text in np.split(words[sequence], counts.sum(axis=1).cumsum()[:-1])]
    settings = {"dictionary": Dictionary(texts), "coherence": "c_npmi", "processes": 1}
    peer = lambda: CoherenceModel(topics=topics, texts=texts, **settings).get_coherence()  # noqa: E731
    yield race("NPMI", lambda: tl.coherence(topics, corpus, window=10), peer, np.mean, float)


def tokenising(corpus: Corpus) -> Iterator[Race]:
    """From strings to a filtered matrix. In place of a fit, the size of the vocabulary."""
    yield race(
        "Tokenising",
        lambda: Corpus.from_texts(corpus.texts, min_df=5),
        lambda: CountVectorizer(min_df=5, stop_words=sorted(tl.STOP_WORDS)).fit_transform(
            corpus.texts
        ),
        *[lambda result: result.shape[1]] * 2,
    )


RACES: dict[str, Callable[[Corpus], Iterator[Race]]] = {
    **{
        each.__name__: each
        for each in (lda, dmr, plsa, nmf, lsa, kmeans, online, inference, coherence, tokenising)
    },
    "threads": lambda corpus: lda(corpus, threads=2),
}
