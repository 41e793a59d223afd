"""Running a study's trials on all cores, and storing the rows that they return."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache

import pandas as pd

import topiclab as tl
from topiclab.analysis.refits import run_fits
from topiclab.corpus.corpus import Corpus
from topiclab.teaching.experiments import RESULTS

FIRST_SEED = 1000  # the tests and the chapters use seeds below this


@cache
def dataset(name: str) -> Corpus:
    """One of the book's corpora, read once in each process."""
    return getattr(tl.datasets, name)()


def run(name: str, trial: Callable[..., pd.DataFrame], jobs: Sequence[tuple]) -> pd.DataFrame:
    """Call `trial(*job)` for each job, and write all the rows to the study's CSV file."""
    with warnings.catch_warnings(action="ignore"):  # a fit that struggles still counts
        table = pd.concat(run_fits(trial, jobs, n_jobs=-1), ignore_index=True)
    table.to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.6g", lineterminator="\n")
    return table
