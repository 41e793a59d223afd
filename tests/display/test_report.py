import csv
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import topiclab as tl

MARKUP = "</script><img src=x onerror=alert(1)>{{ 7 * 7 }}"


@pytest.fixture
def corpus(themed):
    metadata = themed.metadata.assign(
        day=pd.date_range("2020", periods=60, freq="W"), secret=range(60)
    )
    metadata[MARKUP] = np.resize([MARKUP, "b", "c", "d", None], 60)
    metadata["secret"] = "private" + metadata["secret"].astype(str)
    return tl.Corpus.from_texts(
        [MARKUP + text for text in themed.texts], metadata, [f"<b>{i}" for i in range(60)]
    )


def test_every_model_gets_a_report(model, corpus):
    report = tl.report(model.fit(corpus), corpus, refits=1)
    sections = set(re.findall(r'<section (?:id|class)="(\w+)"', report.html))
    mixtures_only = set() if isinstance(model, tl.LSA) else {"trends", "effects", "panel"}
    assert sections == {"overview", "topics", "corpus", "methods"} | mixtures_only
    assert "from seed 0" in report.methods and f"topiclab {tl.__version__}" in report.methods
    assert report.topics["words"].equals(model.topic_table()["words"])
    assert "private1" not in report.html


@pytest.mark.parametrize("width", [375, 1200])
def test_in_a_browser_it_asks_for_nothing_and_text_stays_text(corpus, browser, tmp_path, width):
    model = tl.NMF(3, random_state=0).fit(corpus).name_topics({0: MARKUP})
    tl.report(model, corpus, title=MARKUP, refits=1).save(path := tmp_path / "report.html")
    page, problems = browser.new_page(viewport={"width": width, "height": 800}), []
    page.route(
        re.compile("^http"), lambda route: (problems.append(route.request.url), route.abort())
    )
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda problem: problems.append(problem))
    page.goto(path.as_uri())
    assert page.locator("h1").inner_text() == MARKUP and not page.locator("img[src=x]").count()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator(".effects").last).to_contain_text("missing value: 12 documents")
    for k, words in enumerate(model.top_words(25).to_numpy()):
        marked = page.locator(f"#topic-{k} mark").all_inner_texts()
        assert words[0] in marked and {word.lower() for word in marked} <= set(words)
    page.locator("#panel").scroll_into_view_if_needed()
    panel = page.frame_locator("iframe")
    panel.get_by_role("button", name="Next Topic").click()
    expect(panel.locator(".bubble-tool")).to_contain_text("Topic 0")
    assert not problems


def test_mistakes_show_before_any_refit(corpus, monkeypatch):
    model = tl.PLSA(2).fit(corpus)
    monkeypatch.setattr(tl.PLSA, "refit", None)
    for settings in [{"covariates": "party"}, {"date": "party"}, {"groups": "party"}]:
        with pytest.raises(ValueError, match="'party' is missing"):
            tl.report(model, corpus, **settings)
    with pytest.raises(ValueError, match="fitted on"):
        tl.report(model, corpus[::-1])


def test_a_spreadsheet_gets_hangul_and_numbers_but_no_formulas(tmp_path):
    cells = ["=1+1", " @SUM(A1)", "-2+3", "a;=1", "집 - 돈"]
    tl.write_csv(
        pd.DataFrame({"+x": cells, "n": -1.5}, pd.Index(cells, name="id")), tmp_path / "a.csv"
    )
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfid,'+x,n\r\n")
    rows = list(csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert rows == [[c, c, "-1.5"] for c in ["'=1+1", "' @SUM(A1)", "'-2+3", "a;'=1", "집 - 돈"]]
