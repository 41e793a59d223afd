"""The report's sections on time and on the other metadata."""

import io
import warnings
from base64 import b64encode
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from topiclab.analysis.effects import estimate_effect
from topiclab.analysis.stability import Stability
from topiclab.corpus.corpus import Corpus
from topiclab.display.effects import plot_effects
from topiclab.display.trends import plot_trends
from topiclab.models.covariates import Smooth, column_of, is_quantity
from topiclab.models.probabilistic import ProbabilisticModel

MAX_DRAWN = 35  # topics
MAX_CATEGORIES, MAX_CHOSEN = 30, 3


class Effects(NamedTuple):
    """One covariate's section."""

    column: Any
    table: pd.DataFrame
    picture: str | None  # many categories are shown as a table instead
    held_fixed: list[Any]
    n_missing: int


def likely_covariates(corpus: Corpus, groups: str | None) -> list[Any]:
    """The first few columns that sort the documents into a few categories of a useful size."""
    found = []
    for name, column in corpus.metadata[~corpus.is_empty].items():
        values = column.dropna()
        is_label = infer_dtype(values) in ("string", "categorical", "boolean")
        is_unit = name in (groups, corpus.nested_in)
        if is_label and not is_unit and not is_quantity(values):
            most = min(MAX_CATEGORIES, len(values) / 3)
            if 2 <= values.nunique() <= most:
                found.append(name)
    return found[:MAX_CHOSEN]


def complete(corpus: Corpus, covariates: list[Any], groups: str | None) -> np.ndarray:
    """True for each document that has all these values."""
    names = [getattr(each, "column", each) for each in covariates] + ([groups] if groups else [])
    for name in names:
        column_of(corpus.metadata[:0], name)
    return corpus.metadata[names].notna().all(axis=1).to_numpy()


def effect_sections(
    model: ProbabilisticModel,
    corpus: Corpus,
    covariates: list[Any],
    groups: str | None,
    fits: Stability | int,
) -> list[Effects]:
    """A section for each covariate, with the others held fixed."""
    names = [getattr(each, "column", each) for each in covariates]
    rows = complete(corpus, covariates, groups)
    table = estimate_effect(model, corpus[rows], covariates, groups, refits=fits)
    sections = []
    for name, covariate in zip(names, covariates, strict=True):
        own = table[table["covariate"] == name]
        is_drawn = isinstance(covariate, Smooth) or own["term"].nunique() <= 3
        picture = _as_picture(plot_effects(own, _largest(model))) if is_drawn else None
        others = [other for other in names if other != name]
        sections.append(Effects(name, own, picture, others, int((~rows).sum())))
    return sections


def trend_picture(model: ProbabilisticModel, date: str) -> str:
    """The largest topics over time."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* documents have no ")  # the audit reports them
        return _as_picture(plot_trends(model, date, topics=_largest(model)))


def _largest(model: ProbabilisticModel) -> list[int]:
    return sorted(np.argsort(-model.topic_share_, kind="stable")[:MAX_DRAWN])


def _as_picture(axes: np.ndarray) -> str:
    figure, png = axes[0].figure, io.BytesIO()
    figure.savefig(png, format="png", dpi=170, facecolor="white")
    plt.close(figure)
    return "data:image/png;base64," + b64encode(png.getvalue()).decode()
