import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import topiclab as tl
from topiclab.analysis.alignment import align
from topiclab.teaching import planted_groups

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def with_topics(*blocks, order=slice(None)):
    """A model whose topics are even over these sets of words, and as large as their sets."""
    words = sorted(set("".join(blocks)))[order]
    mass = np.array([[word in block for word in words] for block in blocks], float)
    model = tl.LDA(len(blocks))
    model.vocabulary_, model.topic_share_ = np.array(words, object), mass.sum(axis=1) / mass.sum()
    model.topic_word_ = mass / mass.sum(axis=1, keepdims=True)
    return model


def test_each_fate_is_told_apart_and_words_are_matched_by_spelling():
    first = with_topics("abcdz", "efgh", "ij", "kl", "mno", "pqr", "stu")
    second = with_topics(
        "ijkl", "ef", "mps", "gh", "abcd", "nqt", "oru", order=slice(None, None, -1)
    )
    fates = align(first, second, 0.5)
    assert fates["status"].tolist() == ["recurs", "splits", "merges", "merges", *["no match"] * 3]
    assert fates["matches"].tolist() == [(4,), (1, 3), (0,), (0,), (), (), ()]
    assert np.allclose(fates["similarity"], [1] * 4 + [1 - 4 / (2 * 3 * 18 / 21)] * 3)


@given(st.permutations(range(5)))
def test_renumbered_topics_all_recur(order):
    blocks = ["abc", "cde", "fg", "ghij", "k"]
    fates = align(with_topics(*[blocks[k] for k in order]), with_topics(*blocks), 0.5)
    assert fates["matches"].tolist() == [(k,) for k in order]


def test_planted_topics_recur_and_topics_in_noise_do_not():
    model = tl.LDA(5, max_iter=300, random_state=0)
    assert (tl.stability(model, planted_groups(0).corpus).table["status"] == "recurs").all()
    assert not hasattr(model, "topic_word_")
    noise = np.random.RandomState(0).multinomial(50, np.full(100, 0.01), 300)
    assert (tl.stability(model, noise).table["status"] == "no match").all()


def test_a_fitted_model_is_the_reference_and_is_left_alone(probabilistic, themed):
    model = probabilistic.fit(themed).name_topics(["a", "b", "c"])
    before = model.topic_word_.copy()
    result = tl.stability(model, themed, refits=2)
    assert result.models[0] is model and np.array_equal(before, model.topic_word_)
    assert [fit.seed_ for fit in result.models] == [0, 1, 2]
    assert result.table["name"].tolist() == ["a", "b", "c"] and (result.table["recurs"] == 2).all()
    with pytest.raises(ValueError, match="documents that the model was fitted on"):
        tl.stability(model, themed[:30])


def test_nmf_refits_really_start_elsewhere(news):
    assert (
        tl.stability(tl.NMF(20, tol=1e-6, random_state=0), news[::8], 2).table["recurs"] < 2
    ).any()


def test_dmr_refits_keep_covariates_that_were_passed_to_fit(themed):
    x = np.eye(3)[np.arange(60) % 3]
    model, other = (
        tl.DMR(3, max_iter=100, random_state=s).fit(themed, covariates=x) for s in (0, 1)
    )
    assert tl.stability(model, themed, 1).models[1].coef_.equals(other.coef_)


def test_perplexity_levels_off_at_the_planted_number_on_any_number_of_cores():
    settings = (tl.LDA(random_state=0), planted_groups(2).corpus, [2, 4, 5, 8])
    table = tl.compare_n_topics(*settings, n_seeds=2)
    assert len(plt.gcf().axes) == 4 and table["seed"].tolist() == [0, 1] * 4
    means = table.groupby("n_topics").mean()
    gains = -table.groupby("n_topics")["perplexity"].min().pct_change()  # a seed may stick
    assert gains[4] > 0.1 and gains[5] > 0.05 and gains[8] < 0.01
    assert means.loc[5, "recurring"] == 1 > means.loc[8, "recurring"]
    pd.testing.assert_frame_equal(table, tl.compare_n_topics(*settings, n_seeds=2, n_jobs=2))


def test_bad_input(themed):
    with pytest.raises(ValueError, match="LSA is not one"):
        tl.stability(tl.LSA(2), themed)
    with pytest.raises(ValueError, match="must list"):
        tl.compare_n_topics(tl.LDA(), themed, 5)
