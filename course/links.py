"""Turning "(5.3)" and "chapter 5" into links, so that the notebooks can stay plain Markdown."""

import re
from collections.abc import Iterator
from functools import cache

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from course.chapters import CHAPTERS

MENTION = re.compile(r"\((?P<equation>[1-9]\d?\.\d)\)|\b[Cc]hapter\s(?P<chapter>\d+)\b")
TAG = re.compile(r"\\tag\{(.+?)\}")
NOT_PROSE = (nodes.FixedTextElement, nodes.literal, nodes.math, nodes.reference, nodes.title)


def page_of(number: int) -> str:
    """A chapter's name within the site."""
    return f"book/{CHAPTERS[number].stem}"


def ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    """The elements that hold this node, from the innermost."""
    while (node := node.parent) is not None:
        yield node


def prose(tree: nodes.Node) -> list[nodes.Text]:
    """The runs of text that are not code, maths, headings or links."""
    texts = tree.findall(nodes.Text)
    return [t for t in texts if not any(isinstance(each, NOT_PROSE) for each in ancestors(t))]


@cache
def _equations() -> set[str]:
    book = "".join(path.read_text(encoding="utf-8") for path in CHAPTERS.values())
    return set(TAG.findall(book))


def _anchor(equation: str) -> str:
    return "equation-" + equation.replace(".", "-")


def link_mentions(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Link each mention. One of an equation that does not exist fails a strict build."""
    for block in tree.findall(nodes.math_block):
        block["ids"] += map(_anchor, TAG.findall(block.astext()))
    for text in prose(tree):
        parts, done = [], 0
        for found in MENTION.finditer(text):
            equation = found["equation"]
            if not equation and _cites_other_books(text):
                continue
            if equation and equation not in _equations():
                logging.getLogger(__name__).warning(f"no equation {found[0]}", location=page)
                continue
            target = page_of(int(found["chapter"] or equation.partition(".")[0]))
            address = app.builder.get_relative_uri(page, target)
            address += f"#{_anchor(equation)}" if equation else ""
            link = nodes.reference("", found[0], internal=True, refuri=address or "#")
            parts += [nodes.Text(text[done : found.start()]), link]
            done = found.end()
        if parts:
            text.parent.replace(text, [*parts, nodes.Text(text[done:])])


def _cites_other_books(text: nodes.Text) -> bool:
    return any(each[0].astext().endswith("Further reading") for each in ancestors(text))
