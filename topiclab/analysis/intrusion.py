"""The word-intrusion test of Chang and colleagues (2009): can a reader spot the odd word out?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from topiclab.corpus.counting import clean_words
from topiclab.models.base import TopicModel
from topiclab.models.checks import require_count


@dataclass(frozen=True, repr=False)
class Quiz:
    """A question for each topic. It displays without its answers.

    Attributes:
        questions: A row of shuffled words for each topic.
        answers: Each row's intruder.
    """

    questions: pd.DataFrame
    answers: pd.Series

    def score(self, guesses: Mapping[int, str] | Sequence[str]) -> pd.DataFrame:
        """Mark a word for each question, or a `{topic: word}` dict for some of them."""
        if not isinstance(guesses, Mapping | pd.Series):
            if isinstance(guesses, str) or len(guesses) != len(self.answers):
                raise ValueError(f"Give {len(self.answers)} words, or a {{topic: word}} dict.")
            guesses = dict(zip(self.answers.index, guesses, strict=True))
        topics, words = list(dict(guesses)), clean_words(dict(guesses).values())
        for topic, word in zip(topics, words, strict=True):
            if topic not in self.answers.index or word not in self.questions.loc[topic].tolist():
                raise ValueError(f"{word!r} is not one of the words offered for topic {topic!r}.")
        table = self.answers[topics].to_frame().assign(guess=words)
        return table.assign(correct=table["guess"] == table["intruder"])

    def __repr__(self) -> str:
        return self.questions.to_string()

    def _repr_html_(self) -> str:
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{self.questions.to_html(border=0)}</div>'
        )


def word_intrusion(model: TopicModel, n: int = 5, random_state: Any = None) -> Quiz:
    """Shuffle each topic's n top words with an intruder.

    The intruder is one of another topic's ten top words, drawn from those in the lower half of
    this topic's ranking. If there is none, the one that this topic ranks lowest is used. A topic
    with fewer than n words, or with no possible intruder, gets no question.
    """
    require_count("n", n, least=2)
    rng, top, rows, answers = check_random_state(random_state), model.top_word_columns(n), {}, {}
    leaders, all_scores = model.top_word_columns(10), model.word_scores()
    times_leading = np.bincount(np.concatenate(leaders), minlength=len(model.vocabulary_))
    for k, scores in enumerate(all_scores):
        elsewhere = times_leading.copy()
        elsewhere[leaders[k]] -= 1
        candidates = np.setdiff1d(np.flatnonzero(elsewhere), top[k])
        if len(top[k]) < n or not len(candidates):
            continue
        middle = np.quantile(scores[model.word_counts_ > 0], 0.5, method="lower")
        low = scores[candidates] <= max(middle, scores[candidates].min())
        intruder = rng.choice(candidates[low])
        rows[k] = model.vocabulary_[rng.permutation([*top[k], intruder])]
        answers[k] = model.vocabulary_[intruder]
    if not rows:
        raise ValueError(f"A quiz needs two topics or more, with {n} different words. Lower n.")
    questions = pd.DataFrame.from_dict(rows, orient="index", columns=range(1, n + 2))
    return Quiz(
        questions.rename_axis("topic"), pd.Series(answers, name="intruder").rename_axis("topic")
    )
