import os
import shutil
import subprocess
import sys

import nbformat
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from course.chapters import CHAPTERS
from course.launch import launch_links, write_colab
from course.worksheets import assignment, worksheet, write_nbgrader


def test_run_all_carries_on_past_blank_answers():
    sheet, solved = worksheet(1), {cell.id: cell.source for cell in assignment(1).cells}
    cells = {cell.id: cell for cell in sheet.cells}
    cells["answer-5"].source = solved["answer-5"]
    NotebookClient(sheet).execute()
    failed = [bool(cells[f"check-{n}"].outputs) for n in (3, 4, 5)]
    assert failed == [True, True, False] and cells["check-5"].execution_count


def test_nbgrader_gives_full_marks_to_the_solutions_and_none_to_blanks(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), os.pathsep)  # nbgrader runs alembic
    course, exchange, name = tmp_path / "course", tmp_path / "exchange", CHAPTERS[1].stem
    exchange.mkdir()
    write_nbgrader(course)

    def nbgrader(folder, *arguments):
        where = [f"--Exchange.root={exchange}", f"--Exchange.cache={tmp_path / 'cache'}"]
        command = [sys.executable, "-m", "nbgrader", *arguments, *where]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    nbgrader(course, "generate_assignment", name)
    nbgrader(course, "release_assignment", name)
    for student in ("solved", "blank"):
        (home := tmp_path / student).mkdir()
        nbgrader(home, "fetch_assignment", name, "--course=topiclab")
        notebook = nbformat.read(path := home / name / f"{name}.ipynb", as_version=4)
        assert "SOLUTION" not in str(notebook)
        for cell, original in zip(notebook.cells, assignment(1).cells, strict=True):
            cell.source = original.source if student == "solved" else cell.source
        nbformat.write(notebook, path)
        nbgrader(home, "submit", name, "--course=topiclab")
        nbgrader(course, "collect", name)
        # Both students have this computer's user name, so file each under a name of its own.
        (own,) = {*course.glob("submitted/*")} - {course / "submitted/solved"}
        own.rename(course / "submitted" / student)
        shutil.rmtree(exchange / "topiclab/inbound")
        (exchange / "topiclab/inbound").mkdir()
    nbgrader(course, "autograde", name)

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "topiclab") as marks:
        solved, blank = (marks.find_submission(name, student) for student in ("solved", "blank"))
        assert (solved.score, solved.max_score, blank.score) == (3, 3, 0)


def test_launch_buttons_appear_once_there_is_an_address(tmp_path, monkeypatch):
    monkeypatch.delenv("BOOK_REPOSITORY", raising=False)
    assert not launch_links(CHAPTERS[1].name)
    monkeypatch.setenv("BOOK_REPOSITORY", "owner/name")
    write_colab(tmp_path, "owner/name", "abc123")
    *on_colab, binder = launch_links(CHAPTERS[1].name).values()
    assert "/gh/owner/name/" in binder and len(on_colab) == 2
    for link in on_colab:
        copy = nbformat.read(tmp_path / link.partition("owner/name/blob/colab/")[2], as_version=4)
        assert "topiclab[chapters]" in copy.cells[0].source and "@abc123" in copy.cells[0].source
