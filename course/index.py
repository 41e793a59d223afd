"""The index, made from the terms that the chapters set in bold where they define them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from docutils import nodes
from sphinx.application import Sphinx

from course.chapters import CHAPTERS
from course.links import ancestors, page_of, prose

PAGE = "book/appendix/terms"
TERM = re.compile(r"[\w’–+-]+( [\w’–+-]+){0,3}")  # a bold sentence has a full stop, and is none
INITIALS = re.compile(r"\s\((\w?[A-Z]{2,})\)")  # as they follow a term
EVERYDAY = re.compile(r"[a-z]{1,8}")  # a word such as "bars", which may be used in other senses
# Bold words that would mean nothing out of their sentence, and what to call them instead.
RENAMED = {
    "assign": "", "update": "", "pizza": "", "1": "", "Measure before you tune": "",
    "Probabilistic latent semantic analysis": "probabilistic latent semantic analysis",
    "terms": "term (of a regression)",
    "normalised": "normalised PMI", "distance": "distance from the corpus",
    "recurs": "recurring topic", "splits": "split topic", "merges": "merged topic",
    "seeds": "seed (of a cluster)", "symmetric": "symmetric Dirichlet", "unmixed": "unmixing",
    "diagonal": "diagonal matrix", "orthogonal": "orthogonal matrix", "sparse": "sparse matrix",
    "conjugate": "conjugate prior", "latent": "latent variable", "Euclidean": "Euclidean distance",
    "correlated": "correlated topic model", "structural": "structural topic model",
    "Dynamic": "dynamic topic model", "Seeded": "seeded topic model", "L1": "L1 penalty",
    "L2": "L2 penalty", "UMass": "UMass coherence", "Cubic splines": "cubic splines",
    "Power iteration": "power iteration", "Lanczos": "Lanczos method",
    "Benjamini–Hochberg": "Benjamini–Hochberg rule", "significant": "significance",
}  # fmt: skip
MOST_MENTIONS = 6  # a term that more sections use is listed only where it is defined
CLOSING = ("Summary", "Exercises", "Further reading", "Quick questions")

Place = tuple[tuple[int, ...], str, str]  # a section's number, page and anchor


def fill_index(app: Sphinx, tree: nodes.document, page: str) -> None:
    """List each term with its sections, the defining ones in bold."""
    if page != PAGE:
        return
    defined: dict[str, set[Place]] = defaultdict(set)
    words: dict[Place, str] = defaultdict(str)
    for place, text in _chapter_prose(app):
        words[place] += text.astext()
        bold = text.parent
        if isinstance(bold, nodes.strong) and TERM.fullmatch(bold.astext()):
            defined[_entry(bold.astext(), defined)].add(place)
            after = bold.next_node(descend=False, siblings=True)
            if after and (initials := INITIALS.match(after.astext())):
                defined[initials[1]].add(place)
    defined.pop("", None)

    listing = nodes.container(classes=["terms"])
    for _, terms in groupby(sorted(defined, key=str.casefold), lambda term: term[0].casefold()):
        listing += (letter := nodes.container())
        for term in terms:
            mention = re.compile(rf"\b{re.escape(term)}s?\b", re.I)
            used = {place for place, text in words.items() if mention.search(text)}
            is_useful = len(used) <= MOST_MENTIONS and not EVERYDAY.fullmatch(term)
            places = defined[term] | used if is_useful else defined[term]
            letter += (line := nodes.paragraph("", term))
            for place in sorted(places):
                line += [nodes.Text(", "), _link(app, place, place in defined[term])]
    next(tree.findall(nodes.section)).append(listing)


def _entry(bold: str, entries: dict[str, set[Place]]) -> str:
    """The heading for a bold term: an earlier one, if it differs only by a capital or a plural."""
    term = RENAMED.get(bold, bold)
    same = (each for each in entries if each.casefold().rstrip("s") == term.casefold().rstrip("s"))
    return next(same, term)


def _chapter_prose(app: Sphinx) -> Iterator[tuple[Place, nodes.Text]]:
    for page in map(page_of, CHAPTERS):
        numbers = app.env.toc_secnumbers[page]
        for text in prose(app.env.get_doctree(page)):
            *inner, _chapter = [each for each in ancestors(text) if each.tagname == "section"]
            if not inner:
                yield (numbers[""], page, ""), text
            elif inner[-1][0].astext() not in CLOSING:
                anchor = "#" + inner[-1]["ids"][0]
                yield (numbers[anchor], page, anchor), text


def _link(app: Sphinx, place: Place, defines: bool) -> nodes.Element:
    number, page, anchor = place
    address = app.builder.get_relative_uri(PAGE, page) + anchor
    link = nodes.reference("", ".".join(map(str, number)), internal=True, refuri=address)
    return nodes.strong("", "", link) if defines else link
