from itertools import combinations

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from hypothesis import given
from hypothesis import strategies as st

import topiclab as tl

documents = st.lists(st.lists(st.sampled_from("abcde"), max_size=12), min_size=1, max_size=6)


def test_the_menu_by_hand():
    """Of six orders, pizza and hamburger are in two each and share one. The cookie is in that."""
    topics = [["pizza", "hamburger", "cookie"], ["pizza", "ramen"]]
    pairs = np.log([1.5, 3, 3]) / np.log(6)
    assert np.allclose(tl.coherence(topics, tl.datasets.menu(), epsilon=0), [pairs.mean(), -1])
    assert np.isclose(tl.coherence(topics, tl.datasets.menu(), "umass")[0], np.log(1 / 2))


def from_gensim(topics, texts, measure, window=None):
    settings = {"coherence": measure, "window_size": window, "processes": 1}
    peer = CoherenceModel(topics=topics, texts=texts, dictionary=Dictionary(texts), **settings)
    return peer.get_coherence_per_topic()


def test_matches_gensim_on_the_news(news):
    corpus = news[::12]
    texts = [tl.tokenize(text) for text in corpus.texts]
    model = tl.NMF(6, random_state=0).fit(corpus)
    topics = model.top_words().to_numpy().tolist()
    assert np.allclose(tl.coherence(model, corpus), from_gensim(topics, texts, "c_npmi", 10**5))
    assert np.allclose(tl.coherence(model, corpus, "umass"), from_gensim(topics, texts, "u_mass"))

    # gensim forgets a word when its first copy leaves the window, so give it no repeats.
    texts = [list(dict.fromkeys(text)) for text in texts]
    ours = tl.coherence(topics, tl.Corpus.from_tokens(texts), window=10)
    assert np.allclose(ours, from_gensim(topics, texts, "c_npmi", 10))


@given(documents, st.integers(2, 6))
def test_windows_match_a_list_of_all_of_them_in_a_reordered_corpus(texts, window):
    texts = [*texts, list("abc")]
    windows = [t[i : i + window] for t in texts for i in range(max(len(t) - window + 1, 1))]
    corpus = tl.Corpus.from_tokens([list("edcba"), *texts], stop_words=["a"])[:0:-1]
    pairs = [list(pair) for pair in combinations("abc", 2)]
    scores = tl.coherence(pairs, corpus, window=window, epsilon=0)
    assert np.allclose(scores, tl.coherence(pairs, tl.Corpus.from_tokens(windows), epsilon=0))
    assert scores.between(-1, 1 + 1e-12).all()


def test_missing_words_are_named_and_left_out():
    menu = tl.datasets.menu()
    with pytest.warns(UserWarning, match="lacks 2 .*'kimchi', 'sushi'"):
        scores = tl.coherence([["pizza", "kimchi", "cookie"], ["sushi", "pizza"]], menu[:4])
    assert scores[0] == tl.coherence([["pizza", "cookie"]], menu[:4])[0] and np.isnan(scores[1])


def test_words_that_are_everywhere_score_zero():
    assert tl.coherence([["a", "b"]], tl.Corpus.from_tokens([["a", "b"]] * 3))[0] == 0


def test_a_model_scores_as_its_words_do(model, themed):
    scores = tl.coherence(model.fit(themed), themed, n=4)
    assert scores.equals(tl.coherence(model.top_words(4), themed)) and scores.notna().all()


@pytest.mark.parametrize(
    "topics, settings, cause",
    [
        (["pizza", "cookie"], {}, "list of words for each topic"),
        ([["pizza", "cookie"]], {"measure": "c_v"}, "'npmi' or 'umass'"),
        ([["pizza", "cookie"]], {"window": 5}, "no word order"),
        ([["pizza", "cookie"]], {"n": 1}, "2 or more"),
    ],
)
def test_bad_input(topics, settings, cause):
    with pytest.raises(ValueError, match=cause):
        tl.coherence(topics, tl.datasets.menu(), **settings)
