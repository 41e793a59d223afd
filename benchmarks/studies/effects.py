"""Do `estimate_effect`'s intervals cover planted effects, and hold zero under shuffled labels?"""

from copy import deepcopy

import numpy as np
import pandas as pd

import topiclab as tl
from benchmarks.studies.runner import FIRST_SEED, dataset, run
from topiclab.corpus.corpus import Corpus
from topiclab.models.gibbs.model import GibbsModel
from topiclab.teaching.experiments import N_TOPICS, planted_groups
from topiclab.teaching.topics import match_topics

SETTINGS = {
    "plain": {},
    "short documents": {"n_documents": 800, "length": 10},
    "overlapping topics": {"overlap": 0.5},
    "even mixtures": {"alpha": 1.5},
    "nested in 16 authors": {"n_authors": 16},
}
REAL = ("paragraphs", "headlines", "15 paragraphs of 1,000")
MODELS = {
    "LDA": lambda K, seed: tl.LDA(K, random_state=seed),
    "DMR": lambda K, seed: tl.DMR(K, "group", random_state=seed),
}


def composition(model: GibbsModel, in_b: np.ndarray, draws: int = 25) -> pd.DataFrame:
    """After stm's estimateEffect, on our sampler: one fit, draws of θ, ordinary errors."""
    chain, rng, found = deepcopy(model.chain_), np.random.RandomState(0), []
    alpha = np.broadcast_to(model.alpha_, model.doc_topic_.shape)
    for _ in range(draws):
        for _ in range(4):
            chain.sweep(alpha, np.arange(len(alpha), dtype=np.uint32), model.beta_)
        theta = rng.gamma(chain.n_dk + alpha) + 1e-300
        theta /= theta.sum(axis=1, keepdims=True)
        a, b = theta[~in_b], theta[in_b]
        pooled = (len(a) * a.var(axis=0) + len(b) * b.var(axis=0)) / (len(theta) - 2)
        found.append((b.mean(axis=0) - a.mean(axis=0), pooled * (1 / len(a) + 1 / len(b))))
    estimates, variances = np.swapaxes(found, 0, 1)
    between = (1 + 1 / draws) * estimates.var(axis=0, ddof=1)
    mean, reach = estimates.mean(axis=0), 1.96 * np.sqrt(variances.mean(axis=0) + between)
    return pd.DataFrame({"estimate": mean, "lower": mean - reach, "upper": mean + reach})


def both_methods(model: GibbsModel, corpus: Corpus, groups: str | None) -> pd.DataFrame:
    """A row for each topic: our interval, and beside it the one from `composition`."""
    ours = tl.estimate_effect(model, corpus, "group", groups)
    theirs = composition(model, (corpus.metadata["group"] == "b").to_numpy())
    columns = ["estimate", "lower", "upper", "recurs", "significant"]
    return ours[columns].join(theirs.add_prefix("composition_")).round(4)


def planted_trial(setting: str, name: str, seed: int) -> pd.DataFrame:
    """One corpus with real differences. Every topic is paired with a planted one, and counts."""
    corpus, phi, truth = planted_groups(seed, **SETTINGS[setting])
    model = MODELS[name](N_TOPICS, seed).fit(corpus)
    table = both_methods(model, corpus, "author" if "nested" in setting else None)
    table = table.iloc[match_topics(phi, model.topic_word_)].assign(truth=truth.round(4))
    return table.assign(setting=setting, model=name, seed=seed)


def shuffled_trial(setting: str, name: str, seed: int) -> pd.DataFrame:
    """One corpus whose labels are shuffled before the fit: among authors, if there are any."""
    rng, nested = np.random.RandomState(seed), "nested" in setting
    if setting in REAL:
        whole = real_texts(setting)
        corpus = Corpus.from_texts(rng.choice(whole, 1000, replace=False))
        corpus, K = corpus[~corpus.is_empty], 10
    else:
        corpus, K = planted_groups(seed, **SETTINGS[setting]).corpus, N_TOPICS
    unit = corpus.metadata["author"] if nested else np.arange(len(corpus))
    labels = np.resize(["a", "b"], unit.max() + 1)
    if setting.startswith("15 "):
        labels[30:] = "a"
    corpus.metadata["group"] = rng.permutation(labels)[unit]
    table = both_methods(MODELS[name](K, seed).fit(corpus), corpus, "author" if nested else None)
    return table.assign(setting=setting, model=name, seed=seed)


def real_texts(setting: str) -> np.ndarray:
    """State of the Union paragraphs, or the distinct BBC headlines."""
    if "paragraphs" in setting:
        return dataset("state_of_the_union").texts
    return np.array(dataset("bbc_news").metadata["headline"].unique(), dtype=object)


def trials(settings: list[str], n_corpora: int) -> list[tuple[str, str, int]]:
    """Each setting has seeds of its own, and both models get the same corpora."""
    return [
        (setting, name, FIRST_SEED + 100 * place + step)
        for place, setting in enumerate(settings)
        for name in MODELS
        for step in range(n_corpora)
    ]


if __name__ == "__main__":
    run("planted_effects", planted_trial, trials([*SETTINGS], 20))
    run("shuffled_labels", shuffled_trial, trials([*SETTINGS, *REAL], 30))
