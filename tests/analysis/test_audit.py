import numpy as np
import pandas as pd
import pytest

import topiclab as tl

NOTICE = "this message was edited by a moderator"


@pytest.fixture
def corpus():
    rng, words = np.random.RandomState(0), [f"w{n}" for n in range(200)]
    texts = [" ".join(rng.choice(words, 30)) + "." for _ in range(80)]
    for row in range(10):
        texts[row] += f" [{NOTICE.title()}]"
        texts[10 + row] += " We need health care."
        texts[20 + row] += " 미세먼지가 심하다"
    texts[40], texts[41], texts[42] = None, "", texts[30].upper() + "  "
    dates = pd.Series(pd.to_datetime(["2017-08-30", "2019-04-02", "2019-05-02", None] * 20))
    return tl.Corpus.from_texts(texts, {"day": dates}, [f"d{row}" for row in range(80)])


def test_finds_what_was_planted(corpus):
    audit = tl.audit(corpus)
    assert audit.empty.tolist() == ["d40", "d41"] and audit.duplicates.to_dict() == {"d42": "d30"}
    assert audit.boilerplate.to_numpy().tolist() == [[NOTICE, 10]]
    assert set(audit.phrases["phrase"]) == {"need health", "health care", "미세먼지"}
    assert audit.gaps["periods"].tolist() == [19] and len(audit.undated) == 20
    assert "No documents between 2017-08-30 and 2019-04-02." in repr(audit)


def test_cleaning_keeps_every_row(corpus):
    cleaned = tl.audit(corpus).cleaned()
    assert cleaned.ids.equals(corpus.ids) and list(cleaned.texts) == list(corpus.texts)
    assert "미세먼지" in cleaned.vocabulary and "moderator" not in cleaned.vocabulary
    assert tl.audit(cleaned).boilerplate.empty


def test_sentences_that_make_up_the_corpus_are_not_removed():
    texts = [f"the school needs more good teachers. w{n}" for n in range(20)]
    assert "teachers" in " ".join(tl.audit(tl.Corpus.from_texts(texts)).cleaned().vocabulary)


def test_counts_alone_can_be_audited():
    assert repr(tl.audit(tl.datasets.menu())) == "Nothing to report."
    assert tl.audit(tl.Corpus.from_counts([[1, 2], [2, 1], [1, 2]], "ab")).duplicates.to_dict() == {
        2: 0
    }


def test_a_text_that_excel_cut_short_is_named():
    texts = ["word " * 9000, ("word " * 9000)[:32_767]]
    assert tl.audit(tl.Corpus.from_texts(texts)).cut_off.tolist() == [1]


def test_a_gap_is_given_in_the_writer_s_own_days():
    days = pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-09"]).tz_localize("Asia/Seoul")
    corpus = tl.Corpus.from_texts(["aa", "bb", "cc"], {"day": days})
    assert tl.audit(corpus).findings() == ["No documents between 2020-01-02 and 2020-01-09."]
