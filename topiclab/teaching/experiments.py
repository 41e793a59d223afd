"""Corpora with planted effects, and the results of the studies that `make studies` runs."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from topiclab.corpus.corpus import Corpus
from topiclab.models.covariates import Smooth
from topiclab.models.dmr import DMR

RESULTS = Path(__file__).parent / "results"
N_TOPICS = 5
CODINGS = ("one-hot", "linear", "cubic")


class Planted(NamedTuple):
    """A corpus, and what generated it."""

    corpus: Corpus
    phi: np.ndarray  # (K, V)
    truth: np.ndarray


def study(name: str) -> pd.DataFrame:
    """The stored results of one of the scripts in benchmarks/studies."""
    return pd.read_csv(RESULTS / f"{name}.csv")


def planted_groups(
    seed: int,
    n_documents: int = 500,
    length: int = 50,
    overlap: float = 0.05,
    alpha: float = 0.4,
    n_authors: int | None = None,
) -> Planted:
    """Documents in two groups. The truth (K,) is b's expected shares minus a's.

    `overlap` is the Dirichlet parameter of the topics: the larger it is, the more words they
    share. With `n_authors`, each author belongs to one group and has interests of their own.
    """
    rng = np.random.RandomState(seed)
    phi = rng.dirichlet(np.full(300, overlap), N_TOPICS)
    in_a = alpha * rng.uniform(0.6, 1.4, N_TOPICS)
    priors = np.array([in_a, in_a * rng.lognormal(0, 0.5, N_TOPICS)])
    totals = priors.sum(axis=1, keepdims=True)
    means, author = priors / totals, np.arange(n_documents)
    own = means[author % 2]
    if n_authors:
        author = rng.choice(n_authors, n_documents, p=rng.dirichlet(np.full(n_authors, 4)))
        own = np.array([rng.dirichlet(20 * means[a % 2]) for a in range(n_authors)])[author]
    metadata = {"group": np.array(["a", "b"])[author % 2], "author": author}
    corpus = _write(own * totals[author % 2], phi, length, metadata, rng)
    return Planted(corpus, phi, means[1] - means[0])


def planted_curves(
    seed: int, shape: str = "smooth", n_documents: int = 600, length: int = 30
) -> Planted:
    """Documents from the years 0 to 99. The truth (100, K) is each year's expected shares.

    `shape` is "smooth", for slow waves, or "sudden", for three jumps in random years.
    """
    rng = np.random.RandomState(seed)
    phi, years = rng.dirichlet(np.full(300, 0.05), N_TOPICS), np.arange(100)
    if shape == "smooth":
        periods, phases = rng.uniform(50, 150, N_TOPICS), rng.uniform(0, 1, N_TOPICS)
        log_alpha = np.sin(2 * np.pi * (years[:, None] / periods + phases))
    else:
        eras = np.searchsorted(np.sort(rng.choice(years[10:90], 3, replace=False)), years)
        log_alpha = rng.normal(0, 0.7, (4, N_TOPICS))[eras]
    alpha, year = 0.4 * np.exp(log_alpha), rng.permutation(np.resize(years, n_documents))
    corpus = _write(alpha[year], phi, length, {"year": year}, rng)
    return Planted(corpus, phi, alpha / alpha.sum(axis=1, keepdims=True))


def fit_trend(
    corpus: Corpus, K: int, coding: str, terms: int, span: tuple[int, int], seed: int
) -> tuple[DMR, Callable[[np.ndarray], pd.DataFrame]]:
    """DMR with the years of `span` coded in this many terms, and a coder for new years."""
    first, last = span

    def covariates(years: np.ndarray) -> pd.DataFrame:
        if coding == "one-hot":  # as a matrix, so that a period with no training text is allowed
            return pd.DataFrame(np.eye(terms)[(years - first) * terms // (last - first + 1)])
        return pd.DataFrame({"year": years})

    named: list[Smooth] | None = None if coding == "one-hot" else []
    if coding in ("linear", "cubic"):  # cubic splines make two terms more than they have knots
        knots = np.linspace(first, last, terms - 2 * (coding == "cubic"))
        named = [Smooth("year", knots.tolist(), coding)]
    model = DMR(K, named, random_state=seed)
    return model.fit(corpus, covariates=covariates(corpus.metadata["year"].to_numpy())), covariates


def _write(
    alpha: np.ndarray, phi: np.ndarray, length: int, metadata: dict, rng: np.random.RandomState
) -> Corpus:
    """A document for each row of α, of a length that varies widely around `length`."""
    lengths = 1 + rng.poisson(rng.gamma(3, (length - 1) / 3, len(alpha)))
    counts = np.zeros((len(alpha), phi.shape[1]), int)
    for d, n in enumerate(lengths):
        for k, n_k in enumerate(rng.multinomial(n, rng.dirichlet(alpha[d]))):
            counts[d] += rng.multinomial(n_k, phi[k])
    return Corpus.from_counts(counts, [f"w{w:03}" for w in range(phi.shape[1])], metadata)
