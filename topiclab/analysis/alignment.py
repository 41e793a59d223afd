"""Finding one fit's topics in another's, where they may have split, merged or gone."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from topiclab.models.probabilistic import ProbabilisticModel

MARGIN = 0.1  # how much better a group of topics must match than its best member does alone


class Topics(NamedTuple):
    """Topics as heaps of tokens, so that two of them can be added up."""

    mass: np.ndarray  # (K, V): p(k) φ_kw
    background: np.ndarray  # (V,): p(w)


def similarity(a: Topics, b: Topics) -> np.ndarray:
    """1 − ‖a_k − b_j‖₁ / (the mean of their distances from the corpus at large), for each pair.

    It is 1 for identical topics, and 0 for two that are as far apart as each is from a random
    sample of tokens of its own size.
    """
    a_far, b_far = (
        abs(mass - np.outer(mass.sum(axis=1), background)).sum(axis=1)
        for mass, background in (a, b)
    )
    apart = cdist(a.mass, b.mass, "cityblock")
    return 1 - apart / ((a_far[:, None] + b_far) / 2 + 1e-9)


def align(first: ProbabilisticModel, second: ProbabilisticModel, threshold: float) -> pd.DataFrame:
    """For each topic of `first`: its status in `second`, its matches there, and their similarity.

    Pairs, splits and merges are proposed, and accepted best first. No topic is used twice.
    """
    words = pd.Index(first.vocabulary_, dtype=object).intersection(second.vocabulary_, sort=False)
    if not len(words):
        raise ValueError("The models have no word in common. Tokenise their texts in one way.")
    a, b = (_heaps(model, words) for model in (first, second))
    pairs = similarity(a, b)
    proposals: list[tuple[float, tuple[int, ...], tuple[int, ...]]]
    proposals = [(pairs[k, j], (k,), (j,)) for k, j in np.argwhere(pairs >= threshold).tolist()]
    proposals += [(score, (k,), parts) for score, k, parts in _splits(a, b, pairs)]
    proposals += [(score, parts, (j,)) for score, j, parts in _splits(b, a, pairs.T)]

    rows: list[tuple] = [("no match", (), max(0.0, best)) for best in pairs.max(axis=1)]
    free_own, free_other = set(range(len(a.mass))), set(range(len(b.mass)))
    for score, own, other in sorted(proposals, key=lambda proposal: -round(proposal[0], 9)):
        if score >= threshold and free_own.issuperset(own) and free_other.issuperset(other):
            free_own, free_other = free_own.difference(own), free_other.difference(other)
            status = "merges" if len(own) > 1 else "splits" if len(other) > 1 else "recurs"
            for k in own:
                rows[k] = (status, other, score)
    return pd.DataFrame(rows, columns=["status", "matches", "similarity"]).rename_axis("topic")


def _heaps(model: ProbabilisticModel, words: pd.Index) -> Topics:
    columns = pd.Index(model.vocabulary_, dtype=object).get_indexer(words)
    mass = model.topic_share_[:, None] * model.topic_word_[:, columns]
    mass = np.ascontiguousarray(mass / mass.sum())
    return Topics(mass, mass.sum(axis=0))


def _splits(
    whole: Topics, pieces: Topics, pairs: np.ndarray
) -> list[tuple[float, int, tuple[int, ...]]]:
    """For each whole topic, add up the pieces that lie nearest to it, while that helps enough."""
    nearest, found = pairs.argmax(axis=0), []
    for k in np.unique(nearest).tolist():
        target = whole._replace(mass=whole.mass[[k]])
        left = np.flatnonzero(nearest == k).tolist()
        parts, best = [left.pop(pairs[k, left].argmax())], -np.inf
        while left:
            sums = pieces.mass[left] + pieces.mass[parts].sum(axis=0)
            scores = similarity(target, pieces._replace(mass=sums))[0]
            if scores.max() <= best:
                break
            best = scores.max()
            parts.append(left.pop(scores.argmax()))
        if best > pairs[k].max() + MARGIN:
            found.append((best, k, tuple(sorted(parts))))
    return found
