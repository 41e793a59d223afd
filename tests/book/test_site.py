"""Every built page, in a real browser."""

import re

import nbformat
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from course.chapters import CHAPTERS
from course.pdf import PAGES, write_pdf

PHONE, DESKTOP = {"width": 375, "height": 740}, {"width": 1300, "height": 900}

# Anything that passes the right edge must sit in a box that scrolls.
STICKING_OUT = """() => [...document.querySelectorAll("article *")].filter(element => {
    if (element.getBoundingClientRect().right <= innerWidth + 1) return false;
    if (element.closest("mjx-assistive-mml")) return false;
    for (let box = element.parentElement; box.tagName != "ARTICLE"; box = box.parentElement)
        if (["auto", "scroll"].includes(getComputedStyle(box).overflowX)) return false;
    return true;
}).map(element => element.outerHTML.slice(0, 100))"""
STRAY_DOLLARS = """() => [...document.querySelectorAll("article p, article td")]
    .filter(element => !element.closest(".cell_output") && element.innerText.includes("$"))
    .map(element => element.innerText)"""


@pytest.fixture
def visit(browser, site):
    """Open a page. Afterwards, insist that it asked for nothing outside and nothing broke."""
    problems, context = [], browser.new_context()

    def guard(route):
        if route.request.url.startswith(site):
            route.continue_()
        else:
            problems.append(f"outside request: {route.request.url}")
            route.abort()

    def open_page(name, size):
        page = context.new_page()
        page.set_viewport_size(size)
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("response", lambda reply: reply.ok or problems.append(f"missing: {reply.url}"))
        page.goto(f"{site}{name}.html", wait_until="networkidle")
        page.evaluate("window.MathJax?.startup?.promise")
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        return page

    context.route("**/*", guard)
    yield open_page
    context.close()
    assert not problems


@pytest.mark.parametrize("name", PAGES)
def test_maths_is_typeset_and_explorables_move(visit, name):
    page = visit(name, DESKTOP)
    assert page.locator(".math").count() == page.locator(".math mjx-container").count()
    assert not page.locator("mjx-merror, mjx-mtext[style*='red']").all_inner_texts()
    assert not page.evaluate(STRAY_DOLLARS)
    assert not page.evaluate(STICKING_OUT)

    explorables = page.locator(".explorable iframe").all()
    panels = page.locator(".ldavis iframe").all()
    assert explorables or not name.removeprefix("book/")[0].isdigit()
    assert bool(panels) == name.endswith("ldavis")
    for panel in panels:
        panel.scroll_into_view_if_needed()
        panel.content_frame.get_by_role("button", name="Next Topic").click()
        expect(panel.content_frame.locator(".bubble-tool")).to_contain_text("Topic 0")
    for explorable in explorables:
        explorable.scroll_into_view_if_needed()
        frame = explorable.content_frame
        frame.locator("input").press("Home")
        picture, label = frame.locator("img").get_attribute("src"), frame.locator("output")
        text = label.inner_text()
        frame.locator("input").press("End")
        expect(label).not_to_have_text(text)
        assert frame.locator("img").get_attribute("src") != picture
        assert frame.locator("img").evaluate("img => img.decode().then(() => img.naturalWidth)")


@pytest.mark.parametrize("name", PAGES)
def test_on_a_phone_nothing_overflows_and_the_menu_opens(visit, name):
    page = visit(name, PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert not page.evaluate(STICKING_OUT)
    link = page.locator(".bd-sidebar-primary").get_by_role("link", name="Documents as vectors")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    expect(link).to_be_in_viewport()


def test_a_chapter_hands_out_its_notebook_and_its_worksheet(visit):
    page, cells = visit("book/05-gibbs", DESKTOP), {}
    for label in ("Notebook", "Worksheet"):
        with page.expect_download() as download:
            page.locator(".chapter-links").get_by_text(label).click()
        cells[label] = str(nbformat.read(download.value.path(), as_version=4).cells)
    assert "BEGIN SOLUTION" in cells["Notebook"] and "YOUR CODE HERE" in cells["Worksheet"]


def test_cross_references_and_the_index_lead_to_their_places(visit):
    page = visit("book/12-scaling", DESKTOP)
    page.get_by_role("link", name="(5.3)").first.click()
    expect(page.locator(".math:target")).to_contain_text("(5.3)")
    page = visit("book/appendix/terms", DESKTOP)
    page.locator(".terms p", has_text="label switching").locator("strong a").click()
    expect(page.locator("section:target strong", has_text="label switching")).to_be_visible()


def test_the_pdf_has_its_chapters_maths_hangul_and_figures(browser, built, tmp_path):
    write_pdf(browser, built, tmp_path / "book.pdf")
    book = PdfReader(tmp_path / "book.pdf")
    starts = [entry for entry in book.outline if not isinstance(entry, list)]
    pages = [page.extract_text() for page in book.pages]
    text = "".join(pages)
    assert len(starts) == len(PAGES) and "경제" in text and "國民" in text
    assert not re.search(r"\\(frac|mathbf|sum|tag)", text)
    assert re.search(
        rf"Gibbs sampling\s+{book.get_destination_page_number(starts[5]) + 1}\b", pages[0]
    )
    figures = sum(path.read_text("utf-8").count('"image/png": "') for path in CHAPTERS.values())
    assert sum(len(page.images) for page in book.pages) == figures
    assert b"file://" not in (tmp_path / "book.pdf").read_bytes()
