"""Opening a chapter on Colab or Binder, once the book has a public address."""

import os
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from course.chapters import CHAPTERS
from course.worksheets import worksheet, write

BRANCH = "colab"  # to which the publishing workflow pushes the copies


def published_at() -> tuple[str, str] | None:
    """The repository's `owner/name` on GitHub and the commit, if the workflow has given them."""
    repository = os.environ.get("BOOK_REPOSITORY")
    return (repository, os.environ.get("BOOK_COMMIT", "main")) if repository else None


def launch_links(name: str) -> dict[str, str]:
    """The buttons of the chapter whose file has this name."""
    if (place := published_at()) is None:
        return {}
    repository, commit = place
    colab = f"https://colab.research.google.com/github/{repository}/blob/{BRANCH}"
    return {
        "Chapter on Colab": f"{colab}/book/{name}",
        "Worksheet on Colab": f"{colab}/worksheets/{name}",
        "Binder": f"https://mybinder.org/v2/gh/{repository}/{commit}?labpath=book/{name}",
    }


def write_colab(folder: Path, repository: str, commit: str) -> None:
    """Colab takes a notebook without its project, so each copy starts by installing the package."""
    package = f"topiclab[chapters] @ git+https://github.com/{repository}@{commit}"
    for number, path in CHAPTERS.items():
        copies = {"book": nbformat.read(path, as_version=4), "worksheets": worksheet(number)}
        for kind, notebook in copies.items():
            notebook.cells.insert(0, new_code_cell(f'%pip install --quiet "{package}"'))
            write(notebook, folder / kind / path.name)
