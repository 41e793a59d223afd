import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from tests.samples import count_matrices
from topiclab.models.embedding import voting
from topiclab.models.embedding.scripts import is_foreign
from topiclab.models.embedding.stages import class_tfidf


def test_class_tfidf_by_hand():
    # Clusters of 6 and 4 tokens, so A = 5. The words occur 4, 5 and 1 times.
    expected = [[4 * np.log(2.25), 2 * np.log(2), 0], [0, 3 * np.log(2), np.log(6)]]
    assert np.allclose(class_tfidf(np.array([[4, 2, 0], [0, 3, 1]])), expected)


@given(count_matrices)
def test_class_tfidf_is_grootendorst_s_formula(counts):
    """W(t, c) = tf(t, c) log(1 + A / tf(t)), where A is the mean number of words in a class."""
    weights, A = class_tfidf(counts), counts.sum() / len(counts)
    for (c, t), tf in np.ndenumerate(counts):
        assert weights[c, t] == pytest.approx(tf and tf * np.log(1 + A / counts[:, t].sum()))


@given(st.integers(0, 99), st.integers(1, 30))
def test_neighbours_are_scikit_learn_s(seed, n):
    points, among = np.split(normalize(np.random.RandomState(seed).randn(40, 6)), [10])
    rows, cosines = voting.nearest(points, among, n)
    distances, expected = NearestNeighbors(metric="cosine").fit(among).kneighbors(points, n)
    assert np.array_equal(rows, np.sort(expected))
    assert np.allclose(np.sort(1 - cosines), distances)


def test_nearer_neighbours_count_for_more():
    shares = voting.vote(np.array([[0, 2, 2]]), np.array([[0.9, 0.8, 0.8]]), 3)
    assert np.allclose(shares, [[2 / 3, 0, 1 / 3]])


def test_scripts():
    texts = [
        "café",
        "The president visited 서울 on Monday morning",
        "AI 정책",
        "новости",
        "",
        "5 µm",
    ]
    assert is_foreign(["(ツ)", "집", "हिन्दी"]).tolist() == [False, True, True]
    assert is_foreign(texts).tolist() == [False, False, True, True, False, False]
