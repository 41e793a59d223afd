"""What nbval cannot see in the notebooks, and the examples in the other pages."""

import re

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

from course.chapters import CHAPTERS
from tests.samples import ROOT, themed_texts


@pytest.fixture(params=CHAPTERS.values(), ids=lambda path: path.stem)
def cells(request):
    return nbformat.read(request.param, as_version=4).cells


def test_cells_were_run_once_in_order_without_complaint(cells):
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"


def test_every_figure_has_alt_text_and_a_caption(cells):
    for cell in cells:
        shown = [output.get("data", {}) for output in cell.get("outputs", [])]
        if any("image/png" in data for data in shown):
            assert cell.metadata["mystnb"]["image"]["alt"]
            assert "figure-caption" in shown[-1]["text/html"]


def test_every_code_solution_is_marked_and_checked(cells):
    solutions = [i for i, cell in enumerate(cells) if "solution" in cell.metadata.get("tags", [])]
    assert 4 <= len(solutions) <= 6
    for i in solutions:
        if cells[i].cell_type == "code":
            assert re.search("### BEGIN SOLUTION.+### END SOLUTION", cells[i].source, re.S)
            assert "check" in cells[i + 1].metadata["tags"]


def test_it_ends_with_quick_questions(cells):
    assert cells[-1].source.startswith("## Quick questions")
    assert cells[-1].source.count('<details class="answer">') in (3, 4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["README.md", "book/intro.md", "book/reference/guide.md"])
def test_examples_run(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / name).read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, {})
    printed = capsys.readouterr().out
    assert printed
    for words in re.findall(r"^\| ((?:\w+, ){4}\w+) \|", text, re.M):  # topics that a page quotes
        assert re.search(words.replace(", ", " +"), printed)


def test_the_last_chapter_runs_on_a_reader_s_own_file(tmp_path):
    texts, themes = themed_texts()
    days = pd.date_range("2020", periods=len(texts))
    pd.DataFrame({"Body": texts, "Day": days, "Theme": themes}).to_excel(tmp_path / "mine.xlsx")
    chapter = nbformat.read(ROOT / "book/14-own-corpus.ipynb", as_version=4)
    (settings,) = [cell for cell in chapter.cells if cell.source.startswith("FILE = None")]
    settings.source += f"""
FILE, TEXT, ID, DATE, CATEGORY = {str(tmp_path / "mine.xlsx")!r}, "Body", None, "Day", "Theme"
K, NAMES = 3, {{}}"""
    NotebookClient(chapter).execute()
    assert any("pizza" in str(cell.get("outputs")) for cell in chapter.cells)
