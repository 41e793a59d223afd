"""How time and memory grow with the input. Each measure of memory has a process of its own."""

import resource
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from joblib.externals.loky import ProcessPoolExecutor
from scipy.sparse import csr_array, vstack

import topiclab as tl
from benchmarks.scores import timed
from topiclab.corpus.corpus import Corpus

V, LENGTH, TOPICS = 20_000, 200, 50
MODELS = {  # each does a fixed number of steps, except LSA, which has no such setting
    "LSA": tl.LSA(20),
    "pLSA": tl.PLSA(20, max_iter=20, tol=0, n_init=1),
    "LDA": tl.LDA(20, max_iter=60),
    "DMR": tl.DMR(20, "half", max_iter=60),
    "OnlineLDA": tl.OnlineLDA(20, max_iter=1),
    "NMF": tl.NMF(20, max_iter=20, tol=0),
    "k-means": tl.SphericalKMeans(20, n_init=1, max_iter=3),
}


def tokens(n_documents: int, rng: np.random.Generator) -> np.ndarray:
    """Each document mixes three topics. A topic is Zipf's law, started at a word of its own."""
    ranks = (V ** rng.random((n_documents, LENGTH))).astype(np.int32)
    topics = np.take_along_axis(
        rng.integers(TOPICS, size=(n_documents, 3)), rng.integers(3, size=ranks.shape), 1
    )
    return ((ranks + topics * (V // TOPICS)) % V).astype(np.int32)


def generated(n_tokens: int) -> Corpus:
    """A corpus of this many tokens."""
    rng, parts, ends = np.random.default_rng(0), [], np.arange(0, 1001 * LENGTH, LENGTH, np.int32)
    for _ in range(n_tokens // (1000 * LENGTH)):
        part = csr_array(
            (np.ones(1000 * LENGTH, np.int16), tokens(1000, rng).ravel(), ends.copy()), (1000, V)
        )
        part.sum_duplicates()
        parts.append(part.copy())
    counts, parts = vstack(parts), []
    assert counts.data.sum(dtype=np.int64) == n_tokens
    return Corpus.from_counts(
        counts, [f"w{w}" for w in range(V)], {"half": np.arange(counts.shape[0]) % 2}
    )


def gibbs_on(n_tokens: int) -> None:
    """Long enough to learn the priors once, which is where the memory peaks."""
    tl.LDA(100, max_iter=50, random_state=0, n_jobs=2).fit(generated(n_tokens))


def stream_of(n_tokens: int) -> None:
    """Write a file, choose its vocabulary, and make one pass."""
    rng, words = np.random.default_rng(0), np.array([f"w{w}" for w in range(V)], object)
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "documents.txt")).open("w") as file:
            for _ in range(n_tokens // (1000 * LENGTH)):
                file.writelines(" ".join(row) + "\n" for row in words[tokens(1000, rng)])
        tl.OnlineLDA(20, max_iter=1, tol=0, random_state=0).fit(tl.stream_corpus(path))


def footprint(work: Callable[[int], None], n_tokens: int) -> dict[str, Any]:
    """Seconds, and the process's peak memory."""
    warnings.simplefilter("ignore")
    start = perf_counter()
    work(n_tokens)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    return {"seconds": perf_counter() - start, "peak GB": peak / 1e9}


def run() -> pd.DataFrame:
    """Memory for the sampler and a stream, then each model's time on 1 and 10 million tokens."""
    rows = {}
    for work, millions in [(gibbs_on, 100), (stream_of, 4), (stream_of, 40)]:
        with ProcessPoolExecutor(1) as pool:
            rows[f"{work.__name__} {millions}M"] = pool.submit(
                footprint, work, millions * 10**6
            ).result()
    corpora = [generated(10**6), generated(10**7)]
    for name, model in MODELS.items():
        small, large = (
            timed(lambda c=c, m=model: m.set_params(random_state=0).fit(c))[0] for c in corpora
        )
        rows[name] = {"seconds": large, "growth": large / small}
    return pd.DataFrame(rows).T
