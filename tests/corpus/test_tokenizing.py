import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import topiclab as tl
from topiclab.corpus.tokenizing import tokenize_all


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The café’s Wi-Fi isn't free!", ["the", "café", "wi", "fi", "isn't", "free"]),
        ("O'Neill's $13bn, 2005: a B2B ﬁrm", ["o'neill", "b2b", "firm"]),
        ("hy\u00adphen snake_case Ｗｉｄｅ", ["hyphen", "snake", "case", "wide"]),
        ("Привет हिन्दी", ["привет", "हिन्दी"]),
        ("경제가 경제를 경제는", ["경제"] * 3),
        ("집과 돈과 법.", ["집", "돈", "법"]),
        ("집, 돈, 법", ["집", "돈", "법"]),
        ("세월은 흐르는 법이다", ["세월"]),
        ("AI가 😀 학교에서 Python을 가르친다 ㅋㅋ", ["ai", "학교", "python"]),
        ("정책#서울 #부동산", ["정책", "서울", "부동산"]),
        ("", []),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words(text, words, form):
    assert tl.tokenize(unicodedata.normalize(form, text)) == words


def test_a_batch_keeps_mixed_texts_in_their_rows():
    texts = ["plain words", "학교에 간다", "", "café", "정부와 국민"]
    assert list(tokenize_all(texts)) == [tl.tokenize(text) for text in texts]


def test_a_long_korean_text_loses_no_word_where_it_is_cut():
    assert tl.tokenize("학생이 school 학교에 간다. " * 1000) == ["학생", "school", "학교"] * 1000


@given(st.text("abé'’s1 -_.\n\u0301", max_size=30))
def test_english_words_do_not_depend_on_korean_being_present(text):
    assert tl.tokenize(text + " 학교에 간다") == [*tl.tokenize(text), "학교"]


@given(st.lists(st.text("ab'’-1é 집\n", max_size=20), min_size=1, max_size=4))
def test_a_corpus_holds_each_text_s_tokens_in_order(texts):
    counts, words, sequence = tl.Corpus.unfiltered_texts(texts, tl.tokenize).counted
    assert list(words[sequence]) == [word for text in texts for word in tl.tokenize(text)]
    assert counts.sum(axis=1).tolist() == [len(tl.tokenize(text)) for text in texts]


def test_a_korean_noun_keeps_the_prefix_that_reverses_it():
    assert tl.tokenize("불공정 거래와 비정규직 문제") == ["불공정", "거래", "비정규직", "문제"]


@given(st.lists(st.text("ab'’s É\t\n\x1c\x85\u2028\u1680\ud800-1집", max_size=25), min_size=1))
def test_counting_many_texts_at_once_finds_the_words_of_each_alone(texts):
    counts, words, sequence = tl.Corpus.unfiltered_texts(texts, tl.tokenize).counted
    each = [tl.tokenize(text) for text in texts]
    assert list(words[sequence]) == sum(each, [])
    assert counts.sum(axis=1).tolist() == [len(own) for own in each]
