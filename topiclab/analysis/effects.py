"""How topic shares differ with the documents' metadata, with intervals that survive a refit."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.utils.validation import check_is_fitted

from topiclab.analysis.comparisons import plan_comparisons
from topiclab.analysis.inputs import require_corpus, require_probabilities
from topiclab.analysis.regression import Contrast
from topiclab.analysis.repeats import first_copies
from topiclab.analysis.shares import unbiased_shares
from topiclab.analysis.stability import Stability, as_refits
from topiclab.corpus.corpus import Corpus
from topiclab.corpus.documents import require_aligned
from topiclab.models.checks import require_between
from topiclab.models.covariates import column_of
from topiclab.models.probabilistic import ProbabilisticModel


def pool(
    estimates: np.ndarray, variances: np.ndarray, df: float, recurs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Combine fits by Rubin's rules. Returns each topic's estimate, variance and df.

    `estimates` and their `variances` are (fits, K), with NaN where a fit lacks the topic. If a
    topic does not recur, such fits count in the spread as having found no difference.
    """
    mean, within = np.nanmean(estimates, axis=0), np.nanmean(variances, axis=0)
    found = np.where(np.isnan(estimates) & ~recurs, 0, estimates)
    m = np.isfinite(found).sum(axis=0)
    spare = np.maximum(m - 1, 1)
    between = (1 + 1 / m) * np.nanvar(found, axis=0) * m / spare
    total = within + between
    return mean, total, 1 / ((within / total) ** 2 / df + (between / total) ** 2 / spare)


def estimate_effect(
    model: ProbabilisticModel,
    corpus: Corpus,
    covariates: Any,
    groups: Any = None,
    *,
    controls: Any = (),
    baseline: Any = None,
    refits: int | Stability = 4,
    level: float = 0.95,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Differences in mean topic share by category, number or smooth time.

    The intervals cover the choice of documents, the uncertainty in each one's θ, and the
    variation between seeds. Shares are estimated from the words alone, without the prior, so
    differences are usually larger than those in `doc_topic_`. Empty documents are left out.
    For NMF, k-means and embeddings the outcome is what `transform` gives, which does not
    estimate θ.

    Args:
        model: Any fitted model but LSA.
        corpus: The training documents, with their metadata.
        covariates: A metadata column, a `Smooth`, or a list of them, each estimated with the
            others held fixed. A number gives the change for one unit, a date for one year, and
            a `Smooth` the difference from the mean at up to 40 values that documents have.
        groups: The column, or a label for each document, of the units that are independent:
            the speech of each paragraph, say, or the author of each post. By default,
            `Corpus.passages` are grouped by their source, and other documents only if their texts
            are the same.
        controls: More covariates to hold fixed, which are not reported.
        baseline: The category to compare the others with. By default the second of two is
            compared with the first, and each of three or more with all the other documents.
        refits: The number of further fits, or the result of `stability`, whose fits are reused.
            With that, or with 0, `corpus` may hold any documents. 0 leaves the seeds out,
            and with them the only guard against DMR topics that merely memorise the labels.
        level: The confidence level. Intervals are for one row at a time.
        n_jobs: The number of refits to run at once, or -1 for all cores.

    Returns:
        A row for each topic and term, with the topic's `name` or else its top words, and with
        shares as proportions: `estimate`, the mean over the fits that have the topic; `lower`,
        `upper`, `std_error` and `p_value`; `p_adjusted`, by Benjamini and Hochberg's method over
        the whole table; `recurs`, if more than half of the refits have the topic, whole or split;
        `significant`, if it recurs and `p_adjusted` is below 1 − `level`; and a column such as
        `seed_0` for each fit's own estimate. Where a topic splits, its parts are added up. Where it
        merges or has no match, the estimate is NaN.
    """
    require_probabilities(model, "estimate_effect")
    check_is_fitted(model)
    require_between("level", level, 0.5, 0.9999)
    require_corpus(corpus)
    used = model.read(corpus).counts.sum(axis=1) > 0
    if not used.any():
        raise ValueError("No document holds a word that the model knows. Check the corpus.")
    units = _units(corpus, used, groups)
    regression, terms = plan_comparisons(
        corpus.metadata[used], covariates, controls, baseline, units
    )
    fits, maps, recurs = _counterparts(model, as_refits(model, corpus, refits, n_jobs))

    corpus = corpus[used]
    shares = np.hstack(
        [unbiased_shares(fit, corpus) @ to for fit, to in zip(fits, maps, strict=True)]
    )
    residuals = regression.residuals(shares)
    pooled = regression.pooled_variance(residuals)
    seeds = pd.Index([f"seed_{fit.seed_}" for fit in fits])
    if seeds.has_duplicates:
        seeds = pd.Index([f"{label}_fit_{place}" for place, label in enumerate(seeds)])
    names, tables = model.topic_labels(), []
    for column, comparison, difference in terms:
        contrast = regression.contrast(difference)
        each = (contrast.weights @ shares).reshape(len(fits), -1)
        own = {"name": names, "covariate": column, "term": comparison.term}
        own |= {"value": pd.Series([comparison.value] * len(recurs), dtype=object)}
        own |= _interval(each, residuals, pooled, contrast, recurs, level)
        if comparison.value is not None:  # two shares differ by at most 1, unlike a slope
            own |= {end: np.clip(own[end], -1, 1) for end in ("estimate", "lower", "upper")}
        tables.append(pd.DataFrame(own | dict(zip(seeds, each, strict=True))))

    table = pd.concat(tables).sort_index(kind="stable").reset_index(names="topic")
    adjusted = stats.false_discovery_control(table["p_value"])
    recurring, after = recurs[table["topic"]], table.columns.get_loc("p_value") + 1
    table.insert(after, "significant", recurring & (adjusted < 1 - level))
    table.insert(after, "recurs", recurring if len(fits) > 1 else pd.NA)
    table.insert(after, "p_adjusted", adjusted)
    return table


def _interval(
    estimates: np.ndarray,
    residuals: np.ndarray,
    pooled: np.ndarray,
    contrast: Contrast,
    recurs: np.ndarray,
    level: float,
) -> dict[str, np.ndarray]:
    # A few documents that happen to lack a topic show no variance. The others' is a floor.
    own = ((contrast.by_group @ residuals) ** 2).sum(axis=0)
    variances = np.maximum(own, contrast.exposure * pooled).reshape(estimates.shape)
    estimate, variance, df = pool(estimates, variances + 1e-24, contrast.df, recurs)
    error = np.sqrt(variance + contrast.unseen)
    t = stats.t(df * (1 + contrast.unseen / variance) ** 2)  # a bound is known exactly
    reach = t.ppf((1 + level) / 2) * error
    return {
        "estimate": estimate,
        "lower": estimate - reach,
        "upper": estimate + reach,
        "std_error": error,
        "p_value": 2 * t.sf(abs(estimate) / error),
    }


def _units(corpus: Corpus, used: np.ndarray, groups: Any) -> np.ndarray:
    """Number the independent units of the documents in use."""
    groups = corpus.nested_in if groups is None else groups
    if groups is None:
        copies = np.arange(len(corpus)) if corpus.texts is None else first_copies(corpus)
        return pd.factorize(copies[used])[0]
    if isinstance(groups, str):
        labels = column_of(corpus.metadata[used], groups)
    else:
        require_aligned(corpus.metadata, groups)
        if np.shape(groups) != used.shape:
            raise ValueError(f"groups must name a column, or hold {len(used)} labels.")
        labels = column_of(pd.DataFrame({"groups": list(groups)})[used], "groups")
    return pd.factorize(labels)[0]


def _counterparts(
    model: ProbabilisticModel, refits: Stability | None
) -> tuple[list[ProbabilisticModel], list[np.ndarray], np.ndarray]:
    """The fits, matrices that turn their shares into the model's, and which topics recur."""
    K = len(model.topic_names_)
    if refits is None:
        return [model], [np.eye(K)], np.ones(K, bool)
    maps = [np.eye(K), *(np.zeros((len(fit.topic_names_), K)) for fit in refits.models[1:])]
    for fate in refits.matches.itertuples():
        if fate.status in ("recurs", "splits"):
            maps[fate.fit][list(fate.matches), fate.topic] = 1
        else:
            maps[fate.fit][:, fate.topic] = np.nan
    return refits.models, maps, np.isfinite([to[0] for to in maps[1:]]).mean(axis=0) > 0.5
