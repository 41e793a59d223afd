"""The stages after embedding: reduce, cluster, and describe each cluster by its words."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.preprocessing import normalize

from topiclab.models.embedding.extras import extra
from topiclab.models.embedding.voting import nearest
from topiclab.models.kmeans import best_clustering

NEIGHBOURS = 15
REPULSION = 0.25  # at UMAP's default of 1, its quicker optimiser breaks subjects into crumbs
CROWD = 10  # the most neighbours in a core distance; with more, most documents become outliers
EXACT_UP_TO = 50_000  # documents; for more, UMAP's approximate search for neighbours is quicker


@dataclass(frozen=True)
class Unsaved:
    """Stands, in a loaded model, for a stage of the user's own. A file cannot hold code."""

    description: str


def describe_stage(stage: Any) -> str:
    """A stage's name or settings. An object that is no estimator might show a key in its repr."""
    if isinstance(stage, Unsaved):
        return stage.description
    if hasattr(stage, "fit_transform") or hasattr(stage, "fit_predict"):
        return " ".join(repr(stage).split())
    return getattr(stage, "__name__", type(stage).__name__)


def class_tfidf(n_kw: np.ndarray) -> np.ndarray:
    """n_kw log(1 + A / n_w), for the clusters' word counts (K, V), after Grootendorst (2022).

    n_w is the word's count in all the clusters, and A is a cluster's mean number of tokens.
    """
    n_w, A = n_kw.sum(axis=0), n_kw.sum(axis=1).mean()
    return n_kw * np.log(1 + A / np.where(n_w > 0, n_w, 1))


def umap(embeddings: np.ndarray, seed: int, n_dimensions: int = 5, gap: float = 0.0) -> np.ndarray:
    """Points that have the embeddings' neighbours. `gap` is how closely they may be packed."""
    settings: dict[str, Any] = {"min_dist": gap, "random_state": seed, "n_jobs": 1}
    settings["repulsion_strength"] = REPULSION
    if len(embeddings) <= EXACT_UP_TO:
        rows, cosines = nearest(embeddings, embeddings, NEIGHBOURS)
        order = np.argsort(-cosines, kind="stable")  # UMAP wants the nearest first
        distances = (1 - cosines).clip(0).astype(np.float32)
        settings["precomputed_knn"] = [np.take_along_axis(a, order, 1) for a in (rows, distances)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ImportWarning)  # of a variant that needs TensorFlow
        warnings.filterwarnings("ignore", "precomputed_knn")  # of transform, which we never call
        kind = extra("umap").UMAP
        layout = kind(NEIGHBOURS, n_dimensions, "cosine", compatibility_layout=False, **settings)
        return layout.fit_transform(embeddings)


def hdbscan(points: np.ndarray, min_size: int) -> np.ndarray:
    """A cluster for each point, or −1 for one that lies in none."""
    from sklearn.cluster import HDBSCAN  # slow to import, and other models load this file

    crowd = min(min_size, CROWD, len(points) - 1) + 1  # scikit-learn counts the point itself
    return HDBSCAN(min_size, crowd, copy=True).fit_predict(points)


def spherical_kmeans(points: np.ndarray, K: int, seed: int) -> np.ndarray:
    """A cluster for each point, by its direction from the mean of them all."""
    directions = normalize(points.astype(float) - points.mean(axis=0))
    directions[~directions.any(axis=1), 0] = 1  # a point at the very mean has none of its own
    return best_clustering(csr_array(directions), K, np.random.RandomState(seed)).labels


def own_stage(name: str, stage: Any, method: str, points: np.ndarray, seed: int) -> np.ndarray:
    """Run a copy of the user's estimator. If it has no seed, it gets the model's."""
    if isinstance(stage, Unsaved):
        raise ValueError(
            f"The {name}, {stage.description}, could not be saved with the model. To refit, give "
            f"it back with model.set_params({name}=…)."
        )
    stage = clone(stage, safe=False)
    if getattr(stage, "random_state", 0) is None:
        stage.random_state = seed
    result = np.asarray(getattr(stage, method)(points))
    if len(result) != len(points) or not np.isfinite(result).all():
        raise ValueError(f"The {name}'s {method} must give finite numbers, a row for each point.")
    return result


def require_stage(name: str, stage: Any, method: str, *names: str) -> None:
    """Refuse a setting that is not None, one of these names, or an estimator with the method."""
    if isinstance(stage, type):
        raise ValueError(f"{name} must be an estimator, not a class. Pass {stage.__name__}(…).")
    is_known = stage in names if isinstance(stage, str) else hasattr(stage, method)
    if not (is_known or stage is None or isinstance(stage, Unsaved)):
        allowed = ", ".join(map(repr, [*names, None]))
        raise ValueError(f"{name} must be {allowed} or an estimator with {method}, not {stage!r}.")
