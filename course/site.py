"""The Sphinx extension that gives the site its downloads, cross-references and index."""

from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from course.chapters import CHAPTERS
from course.index import fill_index
from course.launch import launch_links
from course.links import link_mentions, page_of
from course.worksheets import write_worksheets


def add_buttons(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Under a chapter's title, link to its notebook and its worksheet."""
    if page not in map(page_of, CHAPTERS):
        return
    name = f"{Path(page).name}.ipynb"
    buttons = [
        f'<a href="../_sources/book/{name}" download>Notebook</a>',
        f'<a href="../worksheets/{name}" download="worksheet-{name}">Worksheet</a>',
        *(f'<a href="{escape(link)}">{label}</a>' for label, link in launch_links(name).items()),
    ]
    row = nodes.raw("", f'<p class="chapter-links">{" ".join(buttons)}</p>', format="html")
    next(tree.findall(nodes.section)).insert(1, row)


def keep_punctuation(app: Sphinx, tree: nodes.document, page: str) -> None:
    """A browser would start a new line with the comma that follows a formula."""
    for formula in list(tree.findall(nodes.math)):
        parent = formula.parent
        place = parent.index(formula)
        after = parent[place + 1 : place + 2]
        if after and isinstance(after[0], nodes.Text) and after[0][:1] in tuple(".,;:?)"):
            mark, rest = nodes.Text(after[0][0]), nodes.Text(after[0][1:])
            pair = nodes.inline("", "", formula, mark, classes=["unbroken"])
            parent[place : place + 2] = [pair, rest]


def setup(app: Sphinx) -> None:
    """Called by Sphinx."""
    for step in (link_mentions, keep_punctuation, fill_index, add_buttons):
        app.connect("doctree-resolved", step)
    app.connect("build-finished", lambda app, _: write_worksheets(Path(app.outdir, "worksheets")))
