"""Each code exercise, run after nothing but its worksheet's set-up."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context

from course.chapters import CHAPTERS, read_chapter
from course.worksheets import assignment, worksheet

# For each chapter and exercise, a usual mistake: a part of the solution, and what replaces it.
MISTAKES = {
    (1, 3): ("counts.indptr[d + 1])", "counts.indptr[d + 1] + 1)"),
    (1, 4): ("cosine(X.T, X.T)", "X.T @ X"),
    (1, 5): ("k=-1", "k=0"),
    (2, 3): ("v -= (v @ known) * known", "pass"),
    (2, 4): ("[0, 4]", "[0, 3]"),
    (3, 3): ("n_kw.sum(axis=1, keepdims=True)", "n_kw.sum(axis=0)"),
    (3, 4): ("hidden.sum()", "test.counts.sum()"),
    (4, 3): ("rng.gamma(alpha,", "rng.gamma(1, alpha,"),
    (4, 4): ("counts[k] += 1", "pass"),
    (5, 3): ("        topic_likes =", "        return super().resample(i, u)\n        _ ="),
    (5, 4): ("posterior[Z[:, 0] == Z[:, 4]].sum()", "np.mean(Z[:, 0] == Z[:, 4])"),
    (6, 3): ("alpha * up", "up"),
    (6, 4): ("peak = years[", "peak = np.arange(45)["),
    (7, 3): ("nnls(H.T, row)[0]", "np.linalg.lstsq(H.T, row)[0].clip(0)"),
    (7, 4): (" - np.eye(15)", ""),
    (8, 3): ("np.argsort((X", "np.argsort(-(X"),
    (8, 4): ("[:200]", "[-200:]"),
    (9, 3): ("/ 2\n    ### END", "\n    ### END"),
    (9, 4): ("model.topic_share_ * ", ""),
    (10, 2): (" > 0", ""),
    (10, 3): ('"yukos", "rosneft", "gazprom"', '"people", "new", "time"'),
    (10, 4): ("train).mean()", "train)"),
    (11, 2): ("ddof=1", "ddof=0"),
    (11, 4): ('["delivery"]', "[]"),
    (12, 3): ("np.exp(digamma(gamma))", "gamma"),
    (12, 4): ("found *= 1 - rho", "pass"),
    (13, 3): ("n_kw.sum(axis=0)", "(n_kw > 0).sum(axis=0)"),
    (13, 4): ("np.maximum(np.maximum.outer(core, core), distances)", "np.add.outer(core, core)"),
    (14, 3): ("audit.duplicates.index", "audit.duplicates"),
    (14, 4): (" * passages.lengths[:, None]", ""),
}


@pytest.fixture(autouse=True)
def restore_what_setup_changes(monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", "1")
    options = ["float_format", "max_colwidth", "max_columns", "width"]
    now = {f"display.{name}": pd.get_option(f"display.{name}") for name in options}
    with rc_context(), np.printoptions(), pd.option_context(now):
        yield


@pytest.mark.parametrize("number", CHAPTERS)
def test_a_check_passes_the_solution_and_fails_a_blank_or_a_mistake(number):
    blank = {cell.id: cell.source for cell in worksheet(number).cells}
    names = {}
    exec(blank["set-up"], names)
    ready = dict(names)

    def attempt(answer, check):
        """As a notebook runs them, but with no trace of any other exercise."""
        names.clear()
        names.update(ready)
        with suppress(NotImplementedError):
            exec(answer, names)
        exec(check, names)

    for n, (_, solution, check) in enumerate(read_chapter(number).exercises, 1):
        if check is None:
            continue
        attempt(solution, check)
        with pytest.raises((NotImplementedError, NameError)):
            attempt(blank[f"answer-{n}"], check)
        right, wrong = MISTAKES[number, n]
        assert right in solution
        with pytest.raises(AssertionError, match=r"\w+ \w+"):  # with a hint
            attempt(solution.replace(right, wrong), check)


@pytest.mark.parametrize("number", CHAPTERS)
def test_a_worksheet_has_every_question_and_no_answer(number):
    sheet, solved = worksheet(number), assignment(number)
    text = "\n".join(cell.source for cell in sheet.cells)
    assert all(question in text for question, *_ in read_chapter(number).exercises)
    assert "SOLUTION" not in text and not any(cell.get("outputs") for cell in sheet.cells)
    for cell, original in zip(sheet.cells, solved.cells, strict=True):
        if cell.id.startswith("answer"):
            assert "YOUR" in cell.source
            assert original.source.rpartition("BEGIN SOLUTION")[2].strip()[:60] not in text
