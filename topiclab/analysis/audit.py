"""What to know about a corpus before fitting anything to it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from topiclab.analysis.inputs import require_corpus
from topiclab.analysis.repeats import find_boilerplate, find_phrases, first_copies
from topiclab.analysis.trends import periods
from topiclab.corpus.corpus import Corpus
from topiclab.corpus.tokenizing import normalize
from topiclab.models.covariates import column_of, holds_dates, is_quantity

LONG = 2000  # words
EXCEL_CELL = 32_767  # characters


@dataclass(frozen=True, repr=False)
class Audit:
    """The findings. It displays as a few sentences.

    Attributes:
        corpus: The corpus that was audited.
        empty: The ids of the documents that have no word of the vocabulary.
        duplicates: For each later copy of a text, the id of the first. Case and spacing aside,
            copies are exact.
        boilerplate: Repeated sentences, with the number of distinct `documents` that hold each.
        phrases: Compounds and phrases that the tokeniser splits, with their `documents` and `npmi`.
        undated: The ids of the documents that have no date.
        gaps: Runs of periods with no documents, longest first: the last document `before`, the
            first `after`, and the number of `periods`.
        cut_off: The ids of the texts that exactly fill an Excel cell, and so may lack their end.
        long: The ids of the documents of over 2,000 words.
    """

    corpus: Corpus
    empty: pd.Index
    duplicates: pd.Series
    boilerplate: pd.DataFrame
    phrases: pd.DataFrame
    undated: pd.Index
    gaps: pd.DataFrame
    cut_off: pd.Index
    long: pd.Index

    def cleaned(self) -> Corpus:
        """The corpus with the phrases kept whole and the boilerplate left out. No row is dropped.

        Repeated sentences stay if they are over half of the text, for then they are its subject.
        """
        repeated = self.boilerplate["passage"].map(len) @ self.boilerplate["documents"]
        distinct = set(() if self.corpus.texts is None else self.corpus.texts)
        ignore = list(self.boilerplate["passage"]) if repeated < sum(map(len, distinct)) / 2 else []
        if not ignore and self.phrases.empty:
            return self.corpus
        return self.corpus.retokenize(self.phrases["phrase"], ignore)

    def findings(self) -> list[str]:
        """A sentence for each thing found."""
        listed = {
            "Empty after filtering": self.empty,
            "Copies of an earlier document": self.duplicates.index,
            f"Cut off at Excel's limit of {EXCEL_CELL:,} characters": self.cut_off,
            "With no date": self.undated,
            f"Over {LONG:,} words long, and perhaps better as passages": self.long,
        }
        lines = [
            f"{what}: {len(ids):,} of {len(self.corpus):,} documents, such as {ids.tolist()[0]!r}."
            for what, ids in listed.items()
            if len(ids)
        ]
        for before, after, _ in self.gaps[:3].itertuples(index=False):
            ends = (
                f"{x:%Y-%m-%d}" if isinstance(x, pd.Timestamp) else f"{x:g}"
                for x in (before, after)
            )
            lines.append("No documents between {} and {}.".format(*ends))
        for passage, n in self.boilerplate[:3].itertuples(index=False):
            lines.append(f"Repeated in {n:,} documents: “{passage:.100}”")
        if len(self.phrases):
            examples = ", ".join(self.phrases["phrase"][:8])
            lines.append(
                f"Split by the tokeniser: {len(self.phrases)} phrases, such as {examples}."
            )
        return lines

    def __repr__(self) -> str:
        return "\n".join(self.findings()) or "Nothing to report."


def audit(corpus: Corpus, date: str | None = None) -> Audit:
    """Look for empty and duplicate texts, boilerplate, split phrases and gaps in the dates.

    `date` names a column of dates or numbers. The default is the first that holds dates, or
    else one called "year". `cleaned()` on the result acts on the phrases and the boilerplate.
    """
    require_corpus(corpus)
    raw = [] if corpus.texts is None else list(corpus.texts)
    first = first_copies(corpus)
    is_first = first == np.arange(len(corpus))
    distinct = [normalize(raw[row]) for row in np.flatnonzero(is_first)] if raw else []
    boilerplate = find_boilerplate(distinct)
    boilerplate = boilerplate[~boilerplate["passage"].isin(getattr(corpus.tokenizer, "ignore", []))]
    phrases = find_phrases(corpus[is_first], distinct)
    dealt_with = [*boilerplate["passage"], *getattr(corpus.tokenizer, "phrases", [])]
    covered = "\n".join(dealt_with).replace(" ", "")
    date = time_column(corpus) if date is None else date
    dated = corpus.metadata.dropna(subset=[date]) if date in corpus.metadata else corpus.metadata
    return Audit(
        corpus,
        empty=corpus.ids[corpus.is_empty],
        duplicates=pd.Series(
            corpus.ids[first[~is_first]].tolist(), corpus.ids[~is_first], name="copy_of"
        ),
        boilerplate=boilerplate,
        phrases=phrases.loc[
            [p.replace(" ", "") not in covered for p in phrases["phrase"]]
        ].reset_index(drop=True),
        undated=corpus.ids.difference(dated.index, sort=False),
        gaps=_gaps(None if date is None else column_of(dated, date)),
        cut_off=corpus.ids[[row for row, text in enumerate(raw) if len(text) == EXCEL_CELL]],
        long=corpus.ids[corpus.counted.counts.sum(axis=1) > LONG],
    )


def time_column(corpus: Corpus) -> str | None:
    """The first metadata column that holds dates, or else a numeric one that is called year."""
    columns = {name: values.dropna() for name, values in corpus.metadata.items()}
    dates = [name for name, values in columns.items() if len(values) and _all_dates(values)]
    years = [n for n, v in columns.items() if str(n).lower() in ("year", "연도") and is_quantity(v)]
    return next(iter(dates + years), None)


def _all_dates(values: pd.Series) -> bool:
    if not holds_dates(values):
        return False
    return bool(pd.to_datetime(values, format="ISO8601", utc=True, errors="coerce").notna().all())


def _gaps(times: pd.Series | None) -> pd.DataFrame:
    if times is None or times.empty:
        return pd.DataFrame(columns=["before", "after", "periods"])
    if isinstance(times.dtype, pd.DatetimeTZDtype):
        times = times.dt.tz_localize(None)  # the writer's own day, as in the trends
    elif holds_dates(times):
        times = pd.to_datetime(times, format="ISO8601", utc=True).dt.tz_localize(None)
    ends = times.groupby(periods(times)[0]).agg(["min", "max"])
    empty = np.diff(ends.index) - 1
    gaps = {"before": ends["max"].array[:-1], "after": ends["min"].array[1:], "periods": empty}
    return pd.DataFrame(gaps)[empty > 0].sort_values("periods", ascending=False, kind="stable")
