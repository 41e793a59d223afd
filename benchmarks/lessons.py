"""The timings that chapter 12 draws, all on the news. This rewrites their CSV files."""

from copy import deepcopy
from time import perf_counter

import numpy as np
import pandas as pd

import topiclab as tl
from benchmarks.scores import timed
from topiclab.corpus.corpus import Corpus
from topiclab.models.gibbs.plain import plain_sweep
from topiclab.teaching.experiments import RESULTS
from topiclab.teaching.sweeps import cached_sweep, fused_sweep, plain_state

STEPS = {"compiled": plain_sweep, "fused": fused_sweep, "cached": cached_sweep}


def sweep_times(news: Corpus, K: int) -> dict[str, float]:
    """Nanoseconds a token for each version, from a chain that has run 100 sweeps."""
    settings = {
        "alpha": 0.1,
        "beta": 0.01,
        "learn_priors": False,
        "max_iter": 100,
        "random_state": 0,
    }
    chain, two = (tl.LDA(K, n_jobs=n, **settings).fit(news).chain_ for n in (1, 2))
    state, alpha = plain_state(chain, news.counts), np.full((len(news), K), 0.1)
    u, shared = (
        np.random.RandomState(0).rand(len(state[0])),
        (alpha[:1], np.zeros(len(news), np.uint32)),
    )
    few = (*(part[:20_000].copy() for part in state[:3]), *deepcopy(state[3:]))
    times = {"NumPy": timed(lambda: plain_sweep.py_func(*few, alpha, 0.01, u))[0] / 20_000}
    for name, sweep in STEPS.items():
        sweep(*state, alpha, 0.01, u)  # compile
        times[name] = timed(lambda sweep=sweep: sweep(*state, alpha, 0.01, u))[0] / len(u)
    for name, own in {"tuned": chain, "two threads": two}.items():
        times[name] = (
            timed(lambda own=own: [own.sweep(*shared, 0.01) for _ in range(10)])[0] / 10 / len(u)
        )
    return {name: 1e9 * seconds for name, seconds in times.items()}


def quality(news: Corpus) -> pd.DataFrame:
    """Held-out perplexity after more and more work, with default settings and 20 topics."""
    train, test = news[~news.metadata["headline"].duplicated()].split(0.2, 0)
    models = [("Gibbs", tl.LDA(20, max_iter=n)) for n in (5, 10, 20, 50, 100, 300, 1000)]
    for name, size in {"online": 256, "batch": len(train)}.items():
        decay = 0.7 * (name == "online")  # a batch update takes the whole step
        models += [
            (name, tl.OnlineLDA(20, batch_size=size, decay=decay, max_iter=n, tol=0))
            for n in (1, 2, 5, 10, 30)
        ]
    rows = []
    for seed in range(3):
        for name, model in models:
            start = perf_counter()
            model.set_params(random_state=seed).fit(train)
            rows.append(
                (
                    name,
                    model.max_iter,
                    seed,
                    perf_counter() - start,
                    float(tl.perplexity(model, test)),
                )
            )
    return pd.DataFrame(rows, columns=["method", "passes", "seed", "seconds", "perplexity"])


def run() -> pd.DataFrame:
    """Write both files, and return the first."""
    news, style = tl.datasets.bbc_news(), {"float_format": "%.4g", "lineterminator": "\n"}
    table = pd.DataFrame({K: sweep_times(news, K) for K in (20, 100, 400)}).rename_axis("version")
    table.to_csv(RESULTS / "sweep_times.csv", **style)
    quality(news).to_csv(RESULTS / "quality_per_second.csv", index=False, **style)
    return table
