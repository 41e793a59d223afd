"""Reading a fitted model: top words, top documents, names and tables. Written once for all."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from topiclab.models.checks import require_between, require_count
from topiclab.models.ranking import rank_descending, strongest


class Readable:
    """The tables of a fitted model. Topic k is row or column k in each, counting from 0."""

    vocabulary_: np.ndarray
    word_counts_: np.ndarray
    document_lengths_: np.ndarray
    documents_: pd.DataFrame
    topic_share_: np.ndarray
    topic_names_: list[str]

    def word_scores(self, relevance: float = 1.0) -> np.ndarray:
        """The (K, V) scores by which words are ranked."""
        raise NotImplementedError

    def document_scores(self) -> np.ndarray:
        """The (D, K) scores of the training documents."""
        raise NotImplementedError

    def top_word_columns(self, n: int = 10, relevance: float = 1.0) -> list[np.ndarray]:
        """For each topic, the columns of up to n top words. Words that it lacks are left out."""
        check_is_fitted(self)
        require_between("relevance", relevance, 0, 1)
        return self.best_columns(self.word_scores(relevance), n)

    def best_columns(self, scores: np.ndarray, n: int) -> list[np.ndarray]:
        """The same for any (K, V) scores, in which −∞ marks a word that a topic lacks."""
        require_count("n", n)
        scores = np.where(self.word_counts_ > 0, scores, -np.inf)
        ranked = (rank_descending(row, n) for row in scores)
        return [best[np.isfinite(row[best])] for row, best in zip(scores, ranked, strict=True)]

    def top_words(self, n: int = 10, relevance: float = 1.0) -> pd.DataFrame:
        """The n top words of each topic: a row for each topic and a column for each rank.

        `relevance=1` ranks by probability. Lower values, down to 0, favour words that are
        peculiar to the topic. A topic with fewer than n words ends in empty strings.
        """
        return self.word_table(self.top_word_columns(n, relevance), n)

    def word_table(self, top: list[np.ndarray], n: int) -> pd.DataFrame:
        """Lay out each topic's list of up to n columns as words."""
        rows = [self.vocabulary_[columns] for columns in top]
        ranks = pd.RangeIndex(1, min(n, len(self.vocabulary_)) + 1, name="rank")
        padded = [[*words, *[""] * (len(ranks) - len(words))] for words in rows]
        return pd.DataFrame(padded, columns=ranks).rename_axis("topic")

    def top_documents(self, n: int = 5) -> pd.DataFrame:
        """The n training documents with the most weight on each topic, with their metadata."""
        check_is_fitted(self)
        require_count("n", n)
        usable = np.flatnonzero(~self.empty_documents())
        scores = self.typicality()
        rows = np.array([usable[rank_descending(column[usable], n)] for column in scores.T])
        topics, ranks = np.indices(rows.shape).reshape(2, -1)
        rows = rows.ravel()
        member = np.isfinite(scores[rows, topics])  # a small cluster has fewer than n
        topics, ranks, rows = topics[member], ranks[member], rows[member]
        own = {
            "topic": topics,
            "rank": ranks + 1,
            "id": list(self.documents_.index[rows]),
            "weight": scores[rows, topics],
        }
        return self._with_metadata(pd.DataFrame(own), rows)

    def topic_table(self, n: int = 10, relevance: float = 1.0) -> pd.DataFrame:
        """A row for each topic: its name, its share of the corpus and its n top words."""
        words = [", ".join(self.vocabulary_[c]) for c in self.top_word_columns(n, relevance)]
        table = {"name": self.topic_names_, "share": self.topic_share_, "words": words}
        return pd.DataFrame(table).rename_axis("topic")

    def document_table(self) -> pd.DataFrame:
        """A row for each training document: its strongest topic, all its weights, its metadata.

        An empty document is flagged. It has no strongest topic, nor has one with no weights.
        """
        check_is_fitted(self)
        sizes = {"tokens": self.document_lengths_, **self._flags()}
        blank = sizes["empty"] | np.isinf(self.typicality()).all(axis=1)
        return self._document_rows(self.document_scores(), sizes, blank, self.documents_)

    def empty_documents(self) -> np.ndarray:
        """True for each training document in which the model had nothing to read."""
        return self.document_lengths_ == 0

    def _flags(self) -> dict[str, np.ndarray]:
        return {"empty": self.empty_documents()}

    def _document_rows(
        self, scores: np.ndarray, sizes: dict[str, Any], blank: np.ndarray, metadata: pd.DataFrame
    ) -> pd.DataFrame:
        best = pd.Series(strongest(abs(scores)), dtype="Int64").mask(blank | ~scores.any(axis=1))
        own = {
            "topic": best,
            "name": best.map(dict(enumerate(self.topic_names_))),
            **sizes,
            **dict(zip(self.get_feature_names_out(), scores.T, strict=True)),
        }
        return _beside(pd.DataFrame(own), metadata).set_axis(metadata.index)

    def name_topics(self, names: Mapping[int, str] | Sequence[str]) -> Self:
        """Name the topics, from a full list or from a `{topic: name}` dict of some of them."""
        check_is_fitted(self)
        n_topics = len(self.topic_names_)
        if isinstance(names, pd.Series):
            names = names.to_dict()
        if not isinstance(names, Mapping):
            if isinstance(names, str) or len(names) != n_topics:
                raise ValueError(f"Give a list of {n_topics} names, or a {{topic: name}} dict.")
            names = dict(enumerate(names))
        for topic in names:
            if topic not in range(n_topics):
                raise ValueError(f"There is no topic {topic!r}: they are 0 to {n_topics - 1}.")
        self.topic_names_ = [str(names.get(k, old)) for k, old in enumerate(self.topic_names_)]
        return self

    def topic_labels(self) -> list[str]:
        """Each topic's name or, if it has none, its three most relevant words."""
        table = self.topic_table(n=3, relevance=0.6 if hasattr(self, "topic_word_") else 1)
        return [name or words for name, words in zip(table["name"], table["words"], strict=True)]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The labels of `transform`'s columns: topic_0, topic_1, …"""
        check_is_fitted(self)
        return np.array([f"topic_{k}" for k in range(len(self.topic_share_))], dtype=object)

    def typicality(self) -> np.ndarray:
        """The (D, K) scores by which documents are ranked, with −∞ for one outside a topic."""
        return self.document_scores()

    def _with_metadata(self, table: pd.DataFrame, rows: Any) -> pd.DataFrame:
        return _beside(table, self.documents_.iloc[rows])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """In a notebook, a fitted model shows its topics."""
        if not hasattr(self, "topic_names_"):
            return {"text/plain": repr(self)}
        size = f"{len(self.documents_):,} documents, {len(self.vocabulary_):,} words"
        size += f", {self.n_outliers_:,} outliers" if hasattr(self, "n_outliers_") else ""
        table = self.topic_table(n=8)
        table["share"] = table["share"].map("{:.1%}".format)
        if not any(self.topic_names_):
            del table["name"]
        with pd.option_context("display.max_colwidth", None):
            return {
                "text/plain": f"{self!r}: {size}\n{table.to_string()}",
                "text/html": f'<div class="tex2jax_ignore mathjax_ignore"><p><code>'
                f"{escape(repr(self))}</code>: {size}</p>{table.to_html(border=0)}</div>",
            }


def _beside(table: pd.DataFrame, metadata: pd.DataFrame) -> pd.DataFrame:
    clashes = {name: f"{name}_metadata" for name in table}
    return pd.concat([table, metadata.reset_index(drop=True).rename(columns=clashes)], axis=1)
