import numpy as np
import pytest
from scipy.stats import entropy

import topiclab as tl
from tests.samples import THEMES
from topiclab.analysis.diagnostics import exclusivity, frex


def test_exclusivity_and_frex_by_hand():
    phi = np.array([[0.5, 0.3, 0.2], [0.75, 0.05, 0.2]])
    assert np.allclose(exclusivity(phi)[0], [0.4, 6 / 7, 0.5])
    # In topic 0 the words rank 3, 2, 1 by frequency and 1, 3, 2 by exclusivity.
    assert np.allclose(frex(phi, 0.5)[0], [1 / 2, 4 / 5, 4 / 9])


def test_the_table_agrees_with_its_parts(probabilistic, themed):
    model = probabilistic.fit(themed)
    table = tl.diagnostics(model, themed, n=4)
    assert table[["name", "share", "words"]].equals(model.topic_table(4))
    assert np.allclose(table["coherence"], tl.coherence(model, themed, n=4))
    assert np.allclose(table["distance"], entropy(model.topic_word_, model.word_counts_, axis=1))
    assert table["exclusivity"].between(0.7, 1).all()
    assert "today" not in tl.frex_words(model, 3, weight=0.9).to_numpy()
    assert tl.frex_words(model, 3, weight=0).equals(model.top_words(3))


def test_lsa_gets_coherence_alone(themed):
    table = tl.diagnostics(tl.LSA(3).fit(themed), themed)
    assert list(table) == ["name", "share", "coherence", "words"]


def test_a_reader_who_knows_the_themes_gets_full_marks(themed):
    model = tl.PLSA(3, random_state=0).fit(themed.filter(max_df=0.9, stop_words=tl.STOP_WORDS))
    quiz = tl.word_intrusion(model, n=4, random_state=0)
    theme = {word: name for name, words in THEMES.items() for word in words.split()}
    guesses = [
        min(row, key=lambda word, row=row: [theme[w] for w in row].count(theme[word]))
        for row in quiz.questions.to_numpy()
    ]
    assert quiz.score(guesses)["correct"].all()
    assert not quiz.score({1: model.top_words(1).iloc[1, 0]})["correct"].item()
    assert quiz.questions.equals(tl.word_intrusion(model, n=4, random_state=0).questions)
    assert "intruder" not in repr(quiz) + quiz._repr_html_()
    with pytest.raises(ValueError, match="not one of the words offered"):
        quiz.score({0: "kimchi"})
    with pytest.raises(ValueError, match="two topics or more"):
        tl.word_intrusion(tl.PLSA(1).fit(themed))
