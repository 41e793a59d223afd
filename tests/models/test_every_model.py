"""The promises that hold for every model."""

import os
import pickle
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import topiclab as tl
from tests.samples import EMPTY_ROW, MODELS, THEMES, run_python

NEW = ["Pizza, cheese and a ROCKET!", "", "goal goal moon unheard", "nothing known"]


def test_each_theme_gets_a_topic_and_topic_k_is_k_everywhere(probabilistic, themed):
    model = probabilistic.fit(themed)
    documents, best = model.document_table(), model.top_documents(3)
    assert np.allclose(model.topic_word_.sum(axis=1), 1)
    assert np.allclose(model.doc_topic_.sum(axis=1), 1)
    for theme, words in THEMES.items():
        k = model.transform([words]).argmax()
        assert set(model.top_words(3, relevance=0.5).loc[k]) <= set(words.split())
        phi = pd.Series(model.topic_word_[k], model.vocabulary_)
        assert phi[model.top_words(1).loc[k, 1]] == pytest.approx(phi.max(), rel=1e-8)  # may tie
        assert model.topic_table().loc[k, "words"].startswith(model.top_words().loc[k, 1])
        assert set(documents.query("theme == @theme and not empty")["topic"]) == {k}
        assert set(best.query("topic == @k")["theme"]) == {theme}
        assert np.array_equal(documents[f"topic_{k}"], model.doc_topic_[:, k])


def test_an_empty_document_is_kept_and_flagged(model, themed):
    table = model.fit(themed).document_table()
    assert table.index.equals(themed.ids)
    assert np.flatnonzero(table["empty"]).tolist() == [EMPTY_ROW]
    assert pd.isna(table["topic"].iloc[EMPTY_ROW])
    assert f"doc{EMPTY_ROW}" not in set(model.top_documents(100)["id"])
    assert np.isfinite(model.transform(themed)).all() and np.isfinite(model.transform([""])).all()


def test_transform_is_the_same_alone_in_a_batch_and_twice(model, themed):
    before = pickle.dumps(model.fit(themed))
    batch = model.transform(NEW)
    assert np.array_equal(batch, np.vstack([model.transform([text]) for text in NEW]))
    assert np.array_equal(batch, model.transform(NEW[::-1])[::-1])
    assert np.array_equal(batch, model.transform(pd.Series([t or None for t in NEW])))
    assert np.array_equal(batch, model.transform(pd.Series(NEW).array))
    assert np.array_equal(batch, model.transform(text for text in NEW))
    assert np.array_equal(batch[[1]], model.transform([None]))
    assert pickle.dumps(model) == before


def test_transform_is_the_same_across_its_internal_batches(probabilistic, themed):
    once = probabilistic.fit(themed).transform(themed)
    assert np.array_equal(probabilistic.transform(themed[list(range(60)) * 80])[-60:], once)


def test_a_corpus_is_matched_by_word_whatever_its_filters(model, themed):
    expected = model.fit(themed).transform(NEW)
    assert np.array_equal(model.transform(tl.Corpus.from_texts(NEW)), expected)
    assert np.array_equal(model.transform(tl.Corpus.from_texts(NEW, stop_words=["goal"])), expected)
    backwards = tl.Corpus.from_counts(themed.counts[:, ::-1], themed.vocabulary[::-1])
    assert np.array_equal(model.transform(backwards), model.transform(themed))


def test_new_text_gets_the_training_tokenizer(model, themed):
    def backwards(text):
        return text[::-1].split()

    model.fit(tl.Corpus.from_texts(themed.texts, tokenizer=backwards))
    assert np.array_equal(
        model.transform(["pizza oven"]), model.transform(tl.Corpus.from_tokens([["azzip", "nevo"]]))
    )
    assert not np.allclose(model.transform(["pizza oven"]), model.transform([""]))


def test_fit_transform_and_a_repeat_from_the_recorded_seed(model, themed):
    first = model.set_params(random_state=None).fit_transform(themed)
    again = clone(model).set_params(random_state=model.seed_).fit(themed)
    assert np.array_equal(first, again.transform(themed))


def test_fit_leaves_its_input_alone(model, themed):
    before = themed.to_frame()
    model.fit(themed).transform(themed)
    model.transform(themed.counts)
    assert themed.to_frame().equals(before) and list(themed.metadata) == ["theme"]


@pytest.mark.parametrize("weight", [0, 0.6, 1])
def test_relevance_weights_topics_by_document_length(probabilistic, themed, weight):
    model = probabilistic.fit(themed)
    p_topic = themed.lengths @ model.doc_topic_ / themed.lengths.sum()
    phi, p_word = model.topic_word_, p_topic @ model.topic_word_
    with np.errstate(divide="ignore"):
        scores = np.log(phi) - (1 - weight) * np.log(p_word)
    assert np.allclose(model.topic_table()["share"], p_topic)
    for k, words in model.top_words(5, relevance=weight).iterrows():
        listed = pd.Series(scores[k], model.vocabulary_)[list(words)]
        assert np.allclose(listed, np.sort(scores[k])[::-1][:5])


def test_names_reach_the_tables_and_stay_text(model, themed):
    themed.metadata["topic"] = "the user's own"
    model.fit(themed).name_topics(["a", "b", "c"]).name_topics({1: "<script>x</script>"})
    assert model.topic_table()["name"].tolist() == ["a", "<script>x</script>", "c"]
    table = model.document_table().dropna(subset="topic")
    assert table["name"].tolist() == [model.topic_names_[k] for k in table["topic"]]
    assert set(table["topic_metadata"]) == {"the user's own"}
    html = model._repr_mimebundle_()["text/html"]
    assert "&lt;script&gt;" in html and "<script>" not in html
    for names, message in [(["a"], "3 names"), ({3: "d"}, "no topic 3")]:
        with pytest.raises(ValueError, match=message):
            model.name_topics(names)


def test_pipeline_and_pandas_output(model, themed):
    pipeline = make_pipeline(CountVectorizer(), model)
    assert pipeline.fit_transform(themed.texts).shape == (60, 3)
    table = clone(model).set_output(transform="pandas").fit_transform(themed)
    assert list(table.columns) == ["topic_0", "topic_1", "topic_2"] and table.index.equals(
        themed.ids
    )


def test_grid_search_takes_a_corpus(model, themed):
    search = GridSearchCV(model, {"n_topics": [1, 3]}, cv=2, error_score="raise").fit(themed)
    assert search.best_params_ == {"n_topics": 3}


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (-np.ones((4, 4)), "Negative"),
        (np.full((4, 4), np.nan), "NaN"),
        (np.zeros((4, 4)), "Every document is empty"),
        ([[1, 1]], "n_topics=3 is more than"),
        ("one text", "list or a column"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_stale_fit(model, themed, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(themed).fit(X)
    with pytest.raises(NotFittedError):
        model.top_words()


def test_words_that_cannot_be_matched_are_refused(model, themed):
    with pytest.raises(ValueError, match="bare matrix"):
        model.fit(themed.counts).transform(themed)
    with pytest.raises(ValueError, match="tokenizer="):
        model.fit(tl.Corpus.from_counts(themed.counts, themed.vocabulary)).transform(NEW)
    with pytest.raises(ValueError, match="not the model's vocabulary"):
        model.transform(themed.to_frame().iloc[:, ::-1])
    with pytest.raises(ValueError, match="fewer topics"):
        model.set_params(n_topics=10**8).fit(themed)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("model", ["LDA(20, max_iter=10**9)", "PLSA(20, max_iter=10**9, tol=0)"])
def test_long_work_shows_a_bar_and_stops_on_ctrl_c(model):
    code = (
        "import signal, topiclab as tl; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"tl.{model}.fit(tl.datasets.bars(200))"
    )
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    with subprocess.Popen(
        [sys.executable, "-c", code], stderr=subprocess.PIPE, env=environment
    ) as p:
        try:
            assert b"%|" in p.stderr.read(400)
            p.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in p.communicate(timeout=60)[1]
        finally:
            p.kill()


@pytest.mark.parametrize("name", MODELS)
def test_results_agree_on_another_cpu(name, themed, tmp_path_factory):
    model, cache = MODELS[name](), tmp_path_factory.getbasetemp() / "generic"
    code = (
        "import topiclab as tl; from tests.samples import *;"
        f"print(MODELS['{name}']().fit(themed_texts()[0]).topic_table(3).round(6))"
    )
    there = run_python(code, NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=str(cache))
    assert there == str(model.fit(themed).topic_table(3).round(6)).strip()
