"""Reading a chapter's notebook as its title, its body and its exercises."""

from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).parent.parent
CHAPTERS = {int(path.name[:2]): path for path in sorted(ROOT.glob("book/[0-9][0-9]-*.ipynb"))}
HEADING = "## Exercises"


class Exercise(NamedTuple):
    question: str
    solution: str
    check: str | None  # a written exercise has none


class Chapter(NamedTuple):
    title: str
    code: list[str]  # the cells that come before the exercises
    exercises: list[Exercise]
    metadata: NotebookNode


def read_chapter(number: int) -> Chapter:
    """An exercise is a cell tagged `solution`, the cell before it, and any `check` after it."""
    notebook = nbformat.read(CHAPTERS[number], as_version=4)
    cells, exercises = notebook.cells, []
    solutions = [i for i, cell in enumerate(cells) if "solution" in cell.metadata.get("tags", [])]
    for i in solutions:
        question = cells[i - 1].source.rpartition(HEADING)[2].strip()
        check = cells[i + 1].source if cells[i].cell_type == "code" else None
        exercises.append(Exercise(question, cells[i].source, check))
    title = cells[0].source.partition("\n")[0].removeprefix("# ")
    code = [cell.source for cell in cells[: solutions[0]] if cell.cell_type == "code"]
    return Chapter(title, code, exercises, notebook.metadata)
