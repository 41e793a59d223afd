import gzip
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation

import topiclab as tl
from tests.samples import themed_texts
from topiclab.corpus.files import stream
from topiclab.models.kernels import csr_parts
from topiclab.models.variational import dirichlet_gap, e_step, exp_digamma, expected_topics
from topiclab.teaching import match_topics, planted_groups


@given(st.floats(0.01, 1e9))
def test_exp_digamma_is_scipy_s(x):
    exp_digamma(np.array([x]), out := np.zeros(1))
    assert np.isclose(out[0], np.exp(digamma(x)), rtol=1e-8, atol=0)


def test_the_e_step_and_the_bound_are_scikit_learn_s():
    X = planted_groups(0, n_documents=100).corpus.counts.astype(float)
    settings = {"mean_change_tol": 1e-10, "max_doc_update_iter": 2000, "random_state": 0}
    peer = LatentDirichletAllocation(3, doc_topic_prior=1.0, topic_word_prior=0.2, **settings).fit(
        X
    )
    lam, alpha, n_wk = peer.components_.T.copy(), np.ones(3), np.zeros((300, 3))
    gamma, log_p = e_step(*csr_parts(X), expected_topics(lam, lam.sum(axis=0)), alpha, 1e-12, n_wk)
    assert np.allclose(gamma / gamma.sum(axis=1, keepdims=True), peer.transform(X), atol=1e-5)
    assert np.allclose(n_wk.sum(axis=1), X.sum(axis=0))
    gaps = dirichlet_gap(gamma, alpha) + dirichlet_gap(lam.T, np.full(300, 0.2))
    assert np.isclose(log_p - X.sum(axis=1) @ digamma(gamma.sum(axis=1)) - gaps, peer.score(X))


def test_the_start_with_the_highest_bound_recovers_planted_topics():
    corpus, phi, _ = planted_groups(0, n_documents=3000)
    fits = [tl.OnlineLDA(5, random_state=seed).fit(corpus) for seed in range(4)]
    found = max(fits, key=lambda fit: fit.history_.iloc[-1]).topic_word_
    assert abs(found[match_topics(phi, found)] - phi).sum(axis=1).max() < 0.3


def test_one_pass_in_parts_comes_near_them():
    corpus, phi, _ = planted_groups(0, n_documents=3000)
    model = tl.OnlineLDA(5, batch_size=100, n_documents=3000, random_state=0)
    for first in range(0, 3000, 100):
        found = model.partial_fit(corpus[first : first + 100]).topic_word_
    assert abs(found[match_topics(phi, found)] - phi).sum(axis=1).max() < 0.5  # unrelated is 2
    assert model.word_counts_.sum() == corpus.counts.sum()


def test_later_parts_are_matched_by_word_and_keep_the_names(themed):
    first, second = (tl.OnlineLDA(3, random_state=0).partial_fit(themed) for _ in range(2))
    first.name_topics({0: "a"}).partial_fit(list(themed.texts[:9] + " yeti"))
    second.partial_fit(themed.counts[:9])
    assert np.allclose(first.lambda_, second.lambda_) and first.topic_names_[0] == "a"
    assert len(first.document_table()) == 9 and tl.ldavis(first).data


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl.gz"])
def test_a_stream_s_parts_add_up_to_the_corpus(name, tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "PART_DOCUMENTS", 25)
    texts, path = themed_texts()[0], tmp_path / name
    if name == "a.txt":
        path.write_text("\n".join(texts))
    elif name == "a.csv":
        path.write_text("Title\n" + pd.DataFrame({"Body": texts}).to_csv(sep=";"))
    else:
        path.write_bytes(gzip.compress("\n".join(json.dumps({"Body": t}) for t in texts).encode()))
    parts = tl.stream_corpus(path, None if name == "a.txt" else "body", min_df=10, max_df=0.9)
    whole = tl.Corpus.from_texts(texts, min_df=10, max_df=0.9)
    assert [len(part) for part in parts] == [25, 25, 10]
    assert pd.concat(part.to_frame() for part in parts).equals(whole.to_frame())

    model = tl.OnlineLDA(3, random_state=0).fit(parts)
    assert np.array_equal(model.word_counts_, whole.counts.sum(axis=0))
    assert len({*model.apply(["pizza dough today", "goal penalty", "launch moon"])["topic"]}) == 3
    tl.save(model, tmp_path / "model")
    assert np.array_equal(
        tl.load(tmp_path / "model").partial_fit(texts).lambda_, model.partial_fit(texts).lambda_
    )
