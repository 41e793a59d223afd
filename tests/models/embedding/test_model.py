import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import PCA
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import topiclab as tl
from tests.samples import THEMES
from topiclab.models.embedding.encoder import MULTILINGUAL
from topiclab.models.embedding.stages import class_tfidf

NEW = [
    "Chelsea beat Arsenal in the cup",
    "",
    "Actress wins an Oscar",
    "Boil the lentils until tender",
]


@pytest.fixture(scope="module")
def headlines(news):
    table = news.metadata.drop_duplicates("headline")[::2]
    return tl.Corpus.from_texts([*table["headline"][:-1], "12"], table, table.index, min_df=2)


@pytest.fixture(scope="module")
def found(headlines):
    return tl.EmbeddingTopics(random_state=0).fit(headlines)


def blobs(corpus):
    themes = pd.factorize(corpus.metadata["theme"])[0]
    return np.eye(8)[themes] + np.random.RandomState(0).randn(len(corpus), 8) / 20


def test_headlines_are_sorted_far_better_than_by_their_words(headlines):
    def agreement(model):
        return nmi(headlines.metadata["section"], model.fit(headlines).doc_topic_.argmax(axis=1))

    assert agreement(tl.EmbeddingTopics(5, random_state=0)) > 0.45 > 0.3 > agreement(tl.NMF(5))


def test_outliers_are_counted_shown_and_left_out_of_the_words(found, headlines):
    table, K = found.document_table(), len(found.topic_names_)
    assert table.index.equals(headlines.ids) and np.flatnonzero(table["empty"]) == [len(table) - 1]
    assert 0 < found.n_outliers_ == table["outlier"].sum() == table["topic"].isna().sum() - 1
    assert f"{found.n_outliers_} outliers" in found._repr_mimebundle_()["text/plain"]
    assert not table.loc[found.top_documents(999)["id"], "outlier"].any()
    weights = class_tfidf(np.array([headlines.counts[found.labels_ == k].sum(0) for k in range(K)]))
    assert np.allclose(found.topic_word_, weights / weights.sum(axis=1, keepdims=True))
    assert np.allclose(found.doc_topic_.sum(axis=1), 1)


def test_reassigning_moves_only_the_outliers(found, headlines):
    after, kept = copy.deepcopy(found).reassign_outliers(), found.labels_ >= 0
    assert after.n_outliers_ == 0 and np.array_equal(after.labels_[kept], found.labels_[kept])
    assert after.topic_counts_.sum() == headlines.counts.sum()
    assert np.array_equal(clone(after).fit(headlines).labels_, after.labels_)
    assert (after.predict(NEW) >= 0).tolist() == [True, False, True, True]


def test_new_text_is_placed_alike_alone_in_a_batch_and_after_a_reload(found, headlines, tmp_path):
    before, batch = pickle.dumps(found), found.transform(NEW)
    assert np.array_equal(batch, np.vstack([found.transform([text]) for text in NEW]))
    assert np.array_equal(found.predict(headlines), found.labels_)
    sections = pd.crosstab(found.labels_, headlines.metadata["section"].to_numpy()).idxmax(axis=1)
    assert sections[batch[[0, 2]].argmax(axis=1)].tolist() == ["sports", "entertainment"]
    assert found.predict(NEW)[1] == -1 and pickle.dumps(found) == before

    tl.save(found, tmp_path / "model")
    loaded = tl.load(tmp_path / "model")
    assert set(vars(loaded)) == set(vars(found)) and loaded.apply(NEW).equals(found.apply(NEW))
    assert loaded.document_table().equals(found.document_table())


def test_the_other_tools_take_it(found, headlines, tmp_path):
    K = len(found.topic_names_)
    assert len(tl.coherence(found, headlines)) == len(tl.diagnostics(found, headlines)) == K
    stable = tl.stability(found, headlines, 2)
    assert len(stable.table) == K and (stable.table["status"] == "recurs").any()
    assert len(tl.ldavis(found).data["mdsDat"]["x"]) == K
    tl.plot_top_words(found)
    tl.report(found, headlines, refits=stable).save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "HDBSCAN" in page and "outliers" in page and "Differences by section" in page
    with pytest.raises(ValueError, match="no perplexity"):
        tl.perplexity(found, headlines)


def test_scikit_learn_s_tools_take_it(themed):
    model = tl.EmbeddingTopics(3, reducer=None, random_state=0)
    assert make_pipeline(model).fit_transform(list(themed.texts)).shape == (60, 3)
    search = GridSearchCV(model, {"n_topics": [1, 3]}, cv=2, error_score="raise").fit(themed)
    assert search.best_params_ == {"n_topics": 3}
    assert model.set_output(transform="pandas").fit_transform(themed).index.equals(themed.ids)
    assert len(tl.compare_n_topics(clone(search.estimator), themed, [2, 3])) == 6


def test_real_korean_speeches_get_the_multilingual_encoder():
    titles = tl.datasets.korean_speeches(["국회연설", "신년사"]).metadata["title"].drop_duplicates()
    model = tl.EmbeddingTopics(2, reducer=None, random_state=0).fit(titles)
    budget, greeting = model.predict(["Speech on the budget bill", "Happy New Year"])
    assert model.encoder_ == MULTILINGUAL
    assert "예산안" in model.top_words(3).loc[budget].values
    assert "신년사" in model.top_words(3).loc[greeting].values


def test_a_text_far_from_every_topic_is_an_outlier(themed):
    model = tl.EmbeddingTopics(random_state=0).fit(themed)
    assert model.predict([themed.texts[0], NEW[3]]).tolist() == [model.labels_[0], -1]


def test_ignored_boilerplate_is_not_embedded(themed):
    footer = " This message is confidential, and meant for its addressee alone."
    corpus = tl.Corpus.from_texts([text + footer for text in themed.texts])
    model = tl.EmbeddingTopics(3, reducer=None).fit(corpus.retokenize(ignore=[footer]))
    assert np.allclose(model.embeddings_, tl.SentenceEncoder()(themed.texts), atol=1e-6)
    assert np.allclose(model.embed([NEW[0] + footer]), model.embed(NEW[:1]), atol=1e-6)


def test_copies_of_a_text_keep_the_embeddings_that_they_were_given(themed):
    texts = ["pizza oven", "goal match"] * 30
    model = tl.EmbeddingTopics(3, reducer=None).fit(texts, embeddings=blobs(themed))
    assert np.array_equal(model.predict(texts), model.labels_)
    assert set(tl.stability(model, texts, 1).table["status"]) == {"recurs"}


def test_precomputed_embeddings(themed):
    vectors = blobs(themed)
    model = tl.EmbeddingTopics(random_state=0).fit(themed, embeddings=vectors)
    assert nmi(themed.metadata["theme"], model.labels_) == pytest.approx(1)
    assert np.array_equal(model.predict(NEW[:1], vectors[:1]), model.labels_[:1])
    assert model.predict([""], vectors[:1]) == [-1]
    assert np.array_equal(
        clone(model).fit_transform(themed, embeddings=vectors), model.transform(themed)
    )
    for encoder in ("auto", tl.SentenceEncoder()):  # one named afterwards cannot be checked
        with pytest.raises(ValueError, match="Pass embeddings="):
            model.set_params(encoder=encoder).transform(NEW)
    with pytest.raises(ValueError, match="not what the encoder gives"):
        model.set_params(encoder=tl.SentenceEncoder()).fit(themed, embeddings=vectors)


def test_every_stage_can_be_swapped_and_saving_describes_them(themed, tmp_path):
    def count_themes(texts):
        own = [[sum(map(text.count, words.split())) for words in THEMES.values()] for text in texts]
        return np.add(own, 0.1)

    stages = {"reducer": PCA(2), "clusterer": AgglomerativeClustering(3)}
    model = tl.EmbeddingTopics(encoder=count_themes, **stages).fit(themed)
    assert nmi(themed.metadata["theme"][8:], model.labels_[8:]) == pytest.approx(1)
    assert model.predict(["pizza goal goal moon moon moon"]) >= 0  # this clusterer has no outliers
    assert not hasattr(stages["reducer"], "components_")
    tl.save(model, tmp_path / "model")
    loaded = tl.load(tmp_path / "model")
    with pytest.raises(ValueError, match="count_themes, could not be saved"):
        loaded.transform(["pizza"])
    with pytest.raises(ValueError, match="not the encoder"):
        loaded.set_params(encoder=lambda texts: -count_themes(texts)).transform(["pizza"])
    loaded.set_params(encoder=count_themes)
    assert np.array_equal(loaded.transform(["pizza"]), model.transform(["pizza"]))


@pytest.mark.parametrize(
    "settings, change, message",
    [
        ({}, lambda vectors: vectors[:-1], "a row for each of the 60"),
        ({}, lambda vectors: vectors * np.nan, "NaN"),
        ({}, lambda vectors: vectors[[0, 1] * 30], "20 different documents"),
        ({"n_topics": 61}, np.array, "61 different documents"),
        ({"reducer": PCA}, np.array, "not a class"),
        ({"reducer": "pca"}, np.array, "reducer must be"),
        ({"min_topic_size": 50}, np.array, "No clusters"),
        ({"n_topics": 2, "clusterer": AgglomerativeClustering()}, np.array, "Leave n_topics out"),
    ],
)
def test_bad_input_names_its_cause(themed, settings, change, message):
    with pytest.raises(ValueError, match=message):
        tl.EmbeddingTopics(**settings).fit(themed, embeddings=change(blobs(themed)))


def test_a_tiny_corpus_is_told_what_to_do():
    with pytest.raises(ValueError, match="needs 20 different documents.*reducer=None"):
        tl.EmbeddingTopics().fit(NEW)
    assert tl.EmbeddingTopics(2, reducer=None).fit(NEW).labels_[1] == -1
