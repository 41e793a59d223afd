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


def setup(app: Sphinx) -> None:
    """Called by Sphinx."""
    for step in (link_mentions, fill_index, add_buttons):
        app.connect("doctree-resolved", step)
    app.connect("build-finished", lambda app, _: write_worksheets(Path(app.outdir, "worksheets")))
