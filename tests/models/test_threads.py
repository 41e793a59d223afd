import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import topiclab as tl
from tests.samples import count_matrices
from topiclab.models.gibbs.chain import Chain
from topiclab.models.gibbs.plain import plain_sweep
from topiclab.teaching.sweeps import cached_sweep, fused_sweep, plain_state

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@given(count_matrices, st.integers(1, 20), st.integers(2, 5))
def test_on_threads_the_counts_and_the_running_log_joint_stay_true(counts, K, n_threads):
    chain, X = Chain(csr_array(counts), K, 1, n_threads), csr_array(counts)
    priors = (np.full((1, K), 0.25), np.zeros(len(counts), np.uint32), 0.125)
    running = chain.log_joint(*priors) + sum(chain.sweep(*priors) for _ in range(10))
    assert running == pytest.approx(chain.log_joint(*priors), abs=1e-2)
    docs, words, z, n_dk, n_kw = plain_state(chain, X)
    assert np.array_equal(chain.state.n_k, np.bincount(z, minlength=K))
    np.subtract.at(n_dk, (docs, z), 1)
    np.subtract.at(n_kw, (z, words), 1)
    assert not n_dk.any() and not n_kw.any()


def test_two_threads_repeat_themselves_fit_as_well_and_survive_saving(news, tmp_path):
    one, two, again = (
        tl.LDA(10, max_iter=100, random_state=0, n_jobs=n).fit(news) for n in (1, 2, 2)
    )
    assert np.array_equal(two.assignments_, again.assignments_)
    assert two.history_.iloc[-1] == pytest.approx(one.history_.iloc[-1], rel=0.005)
    tl.save(two, tmp_path / "model")
    loaded = tl.load(tmp_path / "model").continue_fit(3)
    assert np.array_equal(loaded.assignments_, again.continue_fit(3).assignments_)


def test_by_default_the_number_of_cores_changes_nothing(model, news, monkeypatch):
    corpus, results = news[::8], []
    for n in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", n)
        results.append(model.fit(corpus).transform(corpus))
    assert np.array_equal(*results)


@pytest.mark.parametrize("sweep", [fused_sweep, cached_sweep])
def test_the_steps_of_chapter_12_draw_what_the_plain_sweep_draws(sweep, themed):
    ours, plain = (plain_state(Chain(themed.counts, 5, 0), themed.counts) for _ in range(2))
    settings = (np.full((60, 5), 0.3), 0.1, np.random.RandomState(0).rand(len(ours[0])))
    sweep(*ours, *settings)
    plain_sweep(*plain, *settings)
    assert all(map(np.array_equal, ours, plain))
