import pytest
from hypothesis import given
from hypothesis import strategies as st

import topiclab as tl
from topiclab.corpus.passages import cut_passages


@pytest.mark.parametrize(
    "text, words",
    [
        ("Health-care and HEALTH\ncare", "health care|and|health care"),
        ("health. Care for health careers", "health|care|for|health|careers"),
        ("The State of the Union's covid-19 state", "the|state of the union|covid-19|state"),
        ("미세먼지를 줄이고 최저 임금을 올리는 법안", "미세먼지|최저임금|법안"),
        ("All rights  reserved. Some rights", "some|rights"),
    ],
)
def test_phrases_stay_whole(text, words):
    phrases = ["health care", "State of the Union", "COVID-19", "미세먼지", "최저임금"]
    assert tl.PhraseTokenizer(phrases, ["all rights reserved."])(text) == words.split("|")


@given(st.text("ab c'-1é", max_size=30))
def test_with_no_phrases_it_is_the_default(text):
    assert tl.PhraseTokenizer()(text) == tl.tokenize(text)


def test_a_phrase_is_never_found_inside_other_words():
    text = "초미세먼지와 행정부 지원자가 대학교 수업을 들었다. York'd"
    assert tl.PhraseTokenizer(["미세먼지", "정부 지원", "대학교수"])(text) == tl.tokenize(text)
    assert tl.PhraseTokenizer(["new york"])("New York'd") == ["new york"]


def test_retokenizing_keeps_rows_and_filters_and_reaches_new_text():
    texts = ["the health care bill", "", "health care costs", "tax bill"]
    corpus = tl.Corpus.from_texts(texts, ids=list("abcd"), min_df=2).retokenize(["health care"])
    assert corpus.vocabulary.tolist() == ["bill", "health care"] and list(corpus.ids) == list(
        "abcd"
    )
    for new in (["Health care"], tl.Corpus.from_texts(["Health care"])):
        assert tl.PLSA(1).fit(corpus).apply(new)["coverage"].item() == 1
    with pytest.raises(ValueError, match="list of strings"):
        corpus.retokenize("health care")


@given(st.text("a. \n", max_size=80), st.integers(1, 9))
def test_passages_lose_nothing_and_keep_to_the_limit(text, limit):
    passages = cut_passages(text, limit)
    assert "".join(passages) == text and all(len(each.split()) <= limit for each in passages)


def test_passages_end_with_sentences_and_remember_their_source(themed):
    assert cut_passages("aa bb. cc dd ee ff. gg hh", 6) == ["aa bb. ", "cc dd ee ff. gg hh"]
    passages = themed.passages(4)
    assert (
        passages.ids[:2].tolist() == ["doc0/0", "doc0/1"]
        and passages.counts.sum() == themed.counts.sum()
    )
    sources = passages.metadata["source_id"]
    assert passages.metadata["theme"].tolist() == themed.metadata["theme"][sources].tolist()
    train, test = (set(part.metadata["source_id"]) for part in passages.split(0.25, 0))
    assert len(test) == 15 and not train & test
    model = tl.PLSA(3, random_state=0).fit(passages)
    default, named = (
        tl.estimate_effect(model, passages, "theme", g, refits=0) for g in (None, "source_id")
    )
    assert default.equals(named)
