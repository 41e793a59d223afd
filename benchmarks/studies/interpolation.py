"""Which coding of time gives DMR the best trend: one-hot, linear or cubic?"""

import numpy as np
import pandas as pd

import topiclab as tl
from benchmarks.studies.runner import FIRST_SEED, dataset, run
from topiclab.teaching.experiments import CODINGS, N_TOPICS, fit_trend, planted_curves
from topiclab.teaching.topics import match_topics

TERMS = (5, 10, 25, 50)
DESIGNS = [(coding, terms) for coding in CODINGS for terms in TERMS] + [("no time", 1)]


def planted_trial(shape: str, seed: int) -> pd.DataFrame:
    """Each coding's root mean square error in the expected shares, in percentage points."""
    corpus, phi, truth = planted_curves(seed, shape)
    rows = []
    for coding, terms in DESIGNS:
        model, covariates = fit_trend(corpus, N_TOPICS, coding, terms, (0, 99), seed)
        curves = model.expected_shares(covariates(np.arange(100)))
        error = 100 * (curves[match_topics(phi, model.topic_word_)].to_numpy() - truth)
        rows.append((shape, coding, terms, seed, np.sqrt(np.mean(error**2))))
    return pd.DataFrame(rows, columns=["shape", "coding", "terms", "seed", "error"])


def held_out_trial(coding: str, terms: int, seed: int) -> pd.DataFrame:
    """Perplexity on the paragraphs of a fifth of the speeches, whole and cut to eight words."""
    corpus = dataset("state_of_the_union")[::2]  # every second paragraph, to halve the time
    speeches, year = corpus.metadata["speech"], corpus.metadata["year"]
    chosen = np.random.RandomState(seed).permutation(sorted(set(speeches)))[::5]
    train, test = corpus[~speeches.isin(chosen)], corpus[speeches.isin(chosen)]
    model, covariates = fit_trend(train, 20, coding, terms, (year.min(), year.max()), seed)
    openings = [" ".join(text.split()[:8]) for text in test.texts]
    known = covariates(test.metadata["year"].to_numpy())
    scores = [float(tl.perplexity(model, texts, covariates=known)) for texts in (test, openings)]
    columns = ["coding", "terms", "seed", "paragraphs", "openings"]
    return pd.DataFrame([(coding, terms, seed, *scores)], columns=columns)


if __name__ == "__main__":
    seeds = range(FIRST_SEED, FIRST_SEED + 20)
    run(
        "planted_curves",
        planted_trial,
        [(shape, s) for shape in ("smooth", "sudden") for s in seeds],
    )
    run("held_out_curves", held_out_trial, [(*design, s) for design in DESIGNS for s in seeds[:5]])
