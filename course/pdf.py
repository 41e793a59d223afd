"""The book as one PDF: the built pages are joined into one, which Chromium prints."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urldefrag, urljoin

import yaml
from bs4 import BeautifulSoup, Tag
from fontTools.ttLib import TTFont
from matplotlib.font_manager import findfont
from playwright.sync_api import Browser
from pypdf import PdfReader

from course.chapters import ROOT
from topiclab.display.style import hangul_font

TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
CONFIG = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
PAGES = [TOC["root"], *(entry["file"] for part in TOC["parts"] for entry in part["chapters"])]
# What cannot work on paper, and the code that only draws a figure.
LEFT_OUT = ".chapter-links, .headerlink, .explorable, .ldavis, .tag_hide-input details"
FOOTER = '<div style="font-size: 8pt; margin: auto"><span class="pageNumber"></span></div>'
READY = """async () => {
    await MathJax.startup.promise;
    await document.fonts.load("1em Hangul", "가");  // throws, where printing would leave boxes
    await document.fonts.ready;
}"""
NUMBER_PAGES = """numbers => document.querySelectorAll(".page-number")
    .forEach((cell, row) => cell.textContent = numbers[row])"""


def write_pdf(browser: Browser, site: Path, path: Path) -> None:
    """Print twice: the first time shows on which page each chapter starts."""
    page = browser.new_page()
    with TemporaryDirectory() as folder:
        whole, font = Path(folder, "book.html"), Path(folder, "hangul.ttf")
        _copy_hangul_font(font)
        whole.write_text(joined(site.resolve(), font), encoding="utf-8")
        page.emulate_media(media="print", color_scheme="light")
        page.goto(whole.as_uri(), timeout=300_000)
        page.evaluate(READY)
        options = {"prefer_css_page_size": True, "print_background": True, "outline": True}
        options |= {"tagged": True, "display_header_footer": True}
        templates = {"header_template": "<span></span>", "footer_template": FOOTER}
        draft = PdfReader(BytesIO(page.pdf(**options, **templates)))
        starts = [entry for entry in draft.outline if not isinstance(entry, list)]
        page.evaluate(NUMBER_PAGES, [draft.get_destination_page_number(s) + 1 for s in starts])
        page.pdf(path=path, **options, **templates)
    page.close()


def _copy_hangul_font(path: Path) -> None:
    """This computer may have no Korean font. Chromium refuses ours until its editor's tables go."""
    with TTFont(findfont(hangul_font())) as font:
        for table in [name for name in font.reader.tables if name.startswith("TSI")]:
            del font[table]
        font.save(path)


def joined(site: Path, font: Path) -> str:
    """Every page's article, after a title page and under the head of a page that has maths."""
    addresses = {(site / f"{page}.html").as_uri(): f"p{n}" for n, page in enumerate(PAGES)}
    pages = [BeautifulSoup((site / f"{page}.html").read_bytes(), "html.parser") for page in PAGES]
    head = pages[1].head
    for script in head.select("script"):
        if "mathjax" not in str(script).lower():
            script.decompose()
    _relink(head, [*addresses][1], addresses)
    head.title.string = CONFIG["title"]

    articles, contents = [], []
    for (address, name), page in zip(addresses.items(), pages, strict=True):
        article = page.select_one("article.bd-article")
        for element in article.select(LEFT_OUT):
            element.decompose()
        for folded in article.select("details"):
            folded["open"] = ""
        _relink(article, address, addresses)
        articles.append(f'<div id="{name}-" class="part">{article}</div>')
        title = "Introduction" if not contents else article.h1.get_text()
        contents.append(f'<a href="#{name}-">{title}<span class="page-number"></span></a>')

    style = Path(__file__).with_name("print.css").read_text(encoding="utf-8")
    return f"""<!doctype html><html lang="en" data-theme="light">{head}<body>
        <style>@font-face {{ font-family: Hangul; src: url("{font.as_uri()}") }} {style}</style>
        <div class="cover"><p class="title">{CONFIG["title"]}</p><p>{CONFIG["author"]}</p>
        <nav>{"".join(contents)}</nav><p>{CONFIG["html"]["extra_footer"]}</p></div>
        <div class="bd-content">{"".join(articles)}</div></body></html>"""


def _relink(part: Tag, address: str, addresses: dict[str, str]) -> None:
    """Make the part's links and ids hold in the joined page."""
    for element in part.select("[id]"):
        element["id"] = f"{addresses[address]}-{element['id']}"
    for element in part.select("[src], link[href]"):
        attribute = "src" if element.has_attr("src") else "href"
        element[attribute] = urljoin(address, element[attribute])
    for link in part.select("a[href]"):
        target, anchor = urldefrag(urljoin(address, link["href"]))
        if target in addresses:
            link["href"] = f"#{addresses[target]}-{anchor}"
        elif target.startswith("file:"):  # a path on this computer means nothing to a reader
            del link["href"]
