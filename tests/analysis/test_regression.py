import numpy as np
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, stats

from topiclab.analysis.regression import Regression

seeds = st.integers(0, 10**6)


def solve(x, y, groups, c):
    regression = Regression(x, groups)
    contrast = regression.contrast(c)
    variance = ((contrast.by_group @ regression.residuals(y)) ** 2).sum()
    return contrast.weights @ y, variance, contrast


@given(seeds)
def test_without_groups_it_is_statsmodels_hc2_even_with_a_redundant_column(seed):
    rng = np.random.RandomState(seed)
    x, y = sm.add_constant(rng.randn(30, 2)), rng.randn(30)
    peer = sm.OLS(y, x).fit(cov_type="HC2")
    ours = solve(np.column_stack([x, 1 - x[:, 2]]), y, np.arange(30), np.eye(4)[1])
    assert np.allclose(ours[:2], [peer.params[1], peer.bse[1] ** 2])
    regression = Regression(x, np.arange(30))
    pooled = regression.pooled_variance(regression.residuals(y[:, None]))
    assert np.allclose(ours[2].exposure * pooled, sm.OLS(y, x).fit().bse[1] ** 2)


@given(seeds)
def test_with_groups_it_is_the_definition_written_out(seed):
    rng = np.random.RandomState(seed)
    groups = rng.permutation(np.repeat(np.arange(7), [1, 2, 2, 3, 5, 8, 9]))
    x, y, c = sm.add_constant(rng.randn(30, 2)), rng.randn(30), rng.randn(3)
    h, away = c @ np.linalg.pinv(x), np.eye(30) - x @ np.linalg.pinv(x)
    members = [groups == g for g in range(7)]
    rows = np.array([h[m] @ linalg.inv(linalg.sqrtm(away[m][:, m])) @ away[m] for m in members])
    spectrum = np.linalg.eigvalsh(rows @ rows.T)
    _, variance, contrast = solve(x, y, groups, c)
    assert np.isclose(variance, ((rows @ y) ** 2).sum())
    assert np.isclose(contrast.df, spectrum.sum() ** 2 / (spectrum**2).sum())


def test_equal_groups_give_the_t_test_on_their_means():
    y, groups = np.random.RandomState(0).randn(40), np.repeat(np.arange(8), 5)
    estimate, variance, contrast = solve(sm.add_constant(groups % 2), y, groups, np.eye(2)[1])
    means = y.reshape(8, 5).mean(axis=1)
    peer = stats.ttest_ind(means[1::2], means[::2])
    assert np.allclose([estimate / np.sqrt(variance), contrast.df], [peer.statistic, peer.df])
