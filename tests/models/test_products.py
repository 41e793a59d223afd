import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

import topiclab as tl
from topiclab.models.kernels import csr_parts
from topiclab.models.products import gram_times, ratio_products, times
from topiclab.models.svd import growing_basis


@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 75))
def test_the_products_are_those_of_dense_matrices(D, V, K):
    rng = np.random.default_rng(0)
    X = random_array((D, V), density=0.3, rng=rng).tocsr()
    A, B, dense = rng.random((D, K)), rng.random((V, K)), X.toarray()
    assert np.allclose(times(X, B), dense @ B)
    assert np.allclose(gram_times(*csr_parts(X), B), dense.T @ dense @ B)
    p, RB, RA = ratio_products(*csr_parts(X), A, B)
    R = dense / (A @ B.T)
    assert np.allclose(p, (A @ B.T)[X.tocoo().coords])
    assert np.allclose(RB, R @ B) and np.allclose(RA, R.T @ A)


@pytest.mark.parametrize("weighted", [True, False])
def test_the_lanczos_basis_stays_orthonormal_though_seldom_repaired(news, weighted):
    X = tl.tfidf(news) if weighted else news.counts.astype(float)
    steps = growing_basis(X, 50, 4, np.random.RandomState(0), 1e-7)
    Q = next(Q for Q, _, _ in steps if len(Q) >= 400)
    assert abs(Q @ Q.T - np.eye(400)).max() < 1e-10
