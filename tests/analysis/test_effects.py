from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from statsmodels.stats.multitest import multipletests

import topiclab as tl
from benchmarks.studies.effects import planted_trial, shuffled_trial
from topiclab.analysis.effects import pool
from topiclab.analysis.shares import unmix
from topiclab.analysis.stability import Stability
from topiclab.teaching import find_topic, match_topics, planted_curves, planted_groups, study

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.fixture(scope="module")
def planted():
    corpus, phi, _ = planted_groups(0, n_documents=600)
    fits = tl.stability(tl.LDA(5, max_iter=300, random_state=0), corpus, 2)
    return fits.models[0], corpus, fits


@given(st.integers(0, 10**6))
def test_unmixed_shares_average_to_theta_over_every_possible_document(seed):
    rng = np.random.RandomState(seed)
    phi, theta = rng.dirichlet(np.ones(4), 2), rng.dirichlet(np.ones(2))
    documents = np.array(list(product(range(4), repeat=3)))
    counts = csr_array(np.eye(4)[documents].sum(axis=1))
    shares = unmix(counts, phi, phi.mean(axis=0))
    assert np.allclose((theta @ phi)[documents].prod(axis=1) @ shares, theta)
    assert np.allclose(shares.sum(axis=1), 1)


def test_rubins_rules_by_hand():
    estimates = np.array([[1, 3], [2, np.nan], [3, np.nan]])
    mean, total, df = pool(estimates, 0 * estimates + 2, np.inf, np.array([True, False]))
    assert np.allclose(mean, [2, 3]) and np.allclose(total, [2 + 4 / 3, 2 + 4 / 3 * 3])
    assert np.isclose(df[0], 2 * (1 + 2 / (4 / 3)) ** 2)


@pytest.mark.parametrize("name", ["LDA", "DMR"])
def test_a_small_version_of_the_study(name):
    settings = list(enumerate(["plain", "short documents", "nested in 16 authors"] * 2))
    real = pd.concat(planted_trial(setting, name, seed) for seed, setting in settings)
    assert real["truth"].between(real["lower"], real["upper"]).mean() >= 0.85
    assert real["significant"].mean() > 0.3
    null = pd.concat(shuffled_trial(setting, name, seed) for seed, setting in settings)
    assert ((null["lower"] > 0) | (null["upper"] < 0)).mean() <= 0.15


def test_the_stored_studies_meet_their_targets():
    for _, rows in study("planted_effects").groupby("model"):
        assert (
            len(rows) >= 200 and rows["truth"].between(rows["lower"], rows["upper"]).mean() >= 0.9
        )
    for _, rows in study("shuffled_labels").groupby("model"):
        assert len(rows) >= 1000 and ((rows["lower"] > 0) | (rows["upper"] < 0)).mean() <= 0.07


def test_the_table(planted):
    model, corpus, fits = planted
    table = tl.estimate_effect(model, corpus, "group", refits=fits)
    assert table["topic"].tolist() == [0, 1, 2, 3, 4] and set(table["term"]) == {"group: b vs a"}
    assert np.allclose(table["estimate"], table[["seed_0", "seed_1", "seed_2"]].mean(axis=1))
    assert np.allclose(table["p_adjusted"], multipletests(table["p_value"], method="fdr_bh")[1])
    assert table.equals(tl.estimate_effect(model, corpus, "group", refits=2, n_jobs=2))
    flipped = tl.estimate_effect(model, corpus, "group", baseline="b", refits=fits)
    assert np.allclose(flipped["lower"], -table["upper"])


def test_every_model_finds_a_category_against_the_rest(probabilistic, themed):
    model = probabilistic.fit(themed)
    table = tl.estimate_effect(model, themed, "theme", refits=2).set_index(["topic", "value"])
    row = table.loc[find_topic(model, "moon"), "space"]
    assert row["term"] == "theme: space vs the rest" and row["significant"]
    assert 0.7 < row["lower"] <= row["estimate"] <= row["upper"] <= 1


def test_slopes_are_per_unit_or_per_year(planted):
    model, corpus, fits = planted
    corpus, in_b = corpus[:], corpus.metadata["group"] == "b"
    days = pd.to_timedelta(in_b * 1461, unit="D")
    corpus.metadata = corpus.metadata.assign(dose=10 * in_b, date=pd.Timestamp("2000") + days)
    group, dose, date = (
        tl.estimate_effect(model, corpus, name, refits=fits)["upper"]
        for name in ["group", "dose", "date"]
    )
    assert np.allclose(group, 10 * dose) and np.allclose(group, 4 * date)


def test_a_control_removes_a_confounded_difference(planted):
    model, corpus, fits = planted
    corpus, noise = corpus[:], np.random.RandomState(0).rand(len(corpus)) < 0.2
    corpus.metadata = corpus.metadata.assign(echo=(corpus.metadata["group"] == "b") ^ noise)
    assert tl.estimate_effect(model, corpus, "echo", refits=fits)["significant"].any()
    held = tl.estimate_effect(model, corpus, "echo", controls="group", refits=fits)
    assert not held["significant"].any()
    both = tl.estimate_effect(model, corpus, ["echo", "group"], refits=fits)
    assert np.allclose(both.query("covariate == 'echo'")["lower"], held["lower"])


def test_copies_of_a_document_add_no_certainty_once_grouped(planted):
    model, corpus, fits = planted
    once = tl.estimate_effect(model, corpus, "group", refits=fits)
    copies = corpus[np.repeat(np.arange(len(corpus)), 4)]
    for groups in ["author", copies.metadata["author"].to_numpy()]:
        grouped = tl.estimate_effect(model, copies, "group", groups, refits=fits)
        assert np.allclose(grouped["lower"], once["lower"])


def test_a_category_with_one_group_is_never_significant(planted):
    model, corpus, fits = planted
    table = tl.estimate_effect(model, corpus, "group", groups="group", refits=fits)
    assert (table["lower"] < -0.9).all() and not table["significant"].any()


def test_a_topic_that_does_not_recur_is_flagged_and_gets_no_borrowed_estimate(planted):
    model, corpus, _ = planted
    others = [tl.LDA(2, max_iter=100, random_state=seed).fit(corpus) for seed in (1, 2)]
    table = tl.estimate_effect(model, corpus, "group", refits=Stability([model, *others]))
    lost = table[table[["seed_1", "seed_2"]].isna().all(axis=1)]
    assert len(lost) >= 3 and not lost[["recurs", "significant"]].any(axis=None)
    assert (
        np.allclose(lost["estimate"], lost["seed_0"]) and (lost["lower"] * lost["upper"] < 0).all()
    )


def test_a_curve_follows_the_truth_and_skips_a_gap():
    corpus, phi, truth = planted_curves(0, n_documents=1500)
    corpus = corpus[~corpus.metadata["year"].between(40, 69)]
    model = tl.LDA(5, max_iter=300, random_state=0).fit(corpus)
    table = tl.estimate_effect(model, corpus, tl.Smooth("year", 11), refits=2)
    years = table["value"].astype(int)
    assert not years.between(40, 69).any() and {0, 39, 70, 99} <= set(years)
    centred = truth - truth[corpus.metadata["year"]].mean(axis=0)
    planted = centred[years, match_topics(model.topic_word_, phi)[table["topic"]]]
    assert ((table["lower"] < planted) & (planted < table["upper"])).mean() > 0.85


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"covariates": "party"}, "'party' is missing: the columns are"),
        ({"covariates": "holed"}, "row 3 is nan, a missing value"),
        ({"covariates": "constant"}, "same 'constant'"),
        ({"covariates": "group", "controls": "twin"}, "cannot be told apart"),
        ({"covariates": "group", "baseline": "c"}, "not one of the categories"),
        ({"covariates": "group", "groups": [1, 2]}, "hold 600 labels"),
        ({"covariates": "group", "level": 95}, "level must be"),
    ],
)
def test_bad_input_fails_before_any_refit(planted, arguments, cause, monkeypatch):
    model, corpus, _ = planted
    monkeypatch.setattr(tl.LDA, "refit", None)
    corpus, group = corpus[:], corpus.metadata["group"]
    holed = group.mask(group.index == 3)
    corpus.metadata = corpus.metadata.assign(constant=1, twin=group, holed=holed)
    with pytest.raises(ValueError, match=cause):
        tl.estimate_effect(model, corpus, **arguments)


def test_a_tiny_random_category_is_seldom_significant(news):
    corpus, rng = news[::4], np.random.RandomState(0)
    model, alarms = tl.SphericalKMeans(10, n_init=1, random_state=0).fit(corpus), []
    for _ in range(30):
        corpus.metadata["rare"] = rng.permutation(len(corpus)) < 8
        alarms.append(tl.estimate_effect(model, corpus, "rare", refits=0)["significant"].any())
    assert np.mean(alarms) <= 0.1


def test_copies_of_a_text_are_one_unit_by_default(themed):
    model = tl.PLSA(3, random_state=0).fit(themed)
    once, thrice = (
        tl.estimate_effect(model, themed[np.arange(60).repeat(n)], "theme", refits=0)
        for n in (1, 3)
    )
    assert np.allclose(once["std_error"], thrice["std_error"])
