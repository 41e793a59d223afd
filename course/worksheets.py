"""A chapter's exercises as an nbgrader assignment, and as a worksheet with the answers removed."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.preprocessors import ClearSolutions

from course.chapters import CHAPTERS, read_chapter
from course.needs import set_up

INTRODUCTION = """# Worksheet {number}: {title}

Keep chapter {number} of *Topic Models from Scratch* open, since the equation numbers refer to it.
The first cell rebuilds what the exercises need from the chapter, so run it first. On a new
computer it downloads and compiles, and may take a few minutes.

Replace each `raise NotImplementedError()` with your code, and run the check below it. A check that
raises no error has passed. You may take the exercises in any order."""
CONFIG = 'c = get_config()  # noqa: F821\nc.CourseDirectory.course_id = "topiclab"\n'


def assignment(number: int, written_points: float = 0) -> NotebookNode:
    """The instructor's copy. Each check is worth one point."""
    chapter = read_chapter(number)
    cells = [
        _marked(new_markdown_cell(INTRODUCTION.format(number=number, title=chapter.title)), "top"),
        _marked(new_code_cell(set_up(chapter)), "set-up"),
    ]
    for n, (question, solution, check) in enumerate(chapter.exercises, 1):
        cells.append(_marked(new_markdown_cell(question), f"question-{n}"))
        if check is None:
            if "`" in question:  # it quotes code, which the student will want to try
                cells.append(new_code_cell(id=f"scratch-{n}"))
            answer = re.sub(r"</?details.*|<summary>.*", "", solution).strip()
            cells.append(_marked(new_markdown_cell(answer), f"answer-{n}", written_points))
        else:
            # With this tag, "Run All" carries on past a blank answer and its failing check.
            tags = {"tags": ["raises-exception"]}
            cells.append(_marked(new_code_cell(solution, metadata=tags), f"answer-{n}"))
            cells.append(_marked(new_code_cell(check, metadata=tags), f"check-{n}", 1))
    return new_notebook(cells=cells, metadata={"kernelspec": chapter.metadata["kernelspec"]})


def _marked(cell: NotebookNode, name: str, points: float | None = None) -> NotebookNode:
    """Tell nbgrader what the cell is. Students can change only the answers."""
    is_answer, is_graded = name.startswith("answer"), points is not None
    role = {"grade": is_graded, "solution": is_answer, "locked": not is_answer, "task": False}
    worth = {"points": points} if is_graded else {}
    cell.id = name
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": name, **role, **worth}
    return cell


def worksheet(number: int) -> NotebookNode:
    """The student's copy, blanked as nbgrader blanks an assignment."""
    notebook, _ = ClearSolutions().preprocess(assignment(number), {})
    for cell in notebook.cells:
        cell.metadata.pop("nbgrader", None)
    return notebook


def write(notebook: NotebookNode, path: Path) -> None:
    """Save a notebook, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def write_worksheets(folder: Path) -> None:
    """One for each chapter, under the chapter's name."""
    for number, path in CHAPTERS.items():
        write(worksheet(number), folder / path.name)


def write_nbgrader(folder: Path, written_points: float = 0) -> None:
    """An assignment for each chapter. Submissions, marks and settings in the folder are kept."""
    for number, path in CHAPTERS.items():
        write(assignment(number, written_points), folder / "source" / path.stem / path.name)
    if not (config := folder / "nbgrader_config.py").exists():
        config.write_text(CONFIG)
