"""What `evaluate` shows, at the width of the bundled palette."""

import json
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from genre_rerank import Page, PageError, Result
from genre_rerank.learning import Corpus, Example, evaluate
from genre_rerank_tools.reporting.page import report_page
from genre_rerank_tools.reporting.report import Report
from genre_rerank_tools.reporting.tables import tables
from tests.support import PRODUCT, THREAD, cli, write_json_lines

TRAP = "<script>alert(1)</script> $x$"


def unreadable():
    raise PageError("it has gone")


@pytest.fixture(scope="module")
def report(model):
    """Each of the finest genres is taken once for every one of them, and four pages stand out."""
    palette = model.palette
    finest = [name for name in palette.names if not palette.subgenres(name)]

    def said(name, probability=0.5):
        genre = palette.genre_of(name)
        scores = dict.fromkeys(palette.names, 0.0) | {genre: probability, name: probability}
        return Result((genre,), scores, subgenres=(name,) if name != genre else ())

    pairs = [(Example(Page(text="Plain."), a), said(b)) for a in finest for b in finest]
    linked = Page(url='https://example.org/?a="b"', title=TRAP, text=f"{TRAP} " + "long " * 99)
    pairs += [
        (Example(linked, "job"), said("news", 0.99)),
        (Example(Page(url="javascript:alert(1)", title="Script"), "job"), said("news", 0.98)),
        (Example(Page(id="gone.html"), "job", loader=unreadable), said("news", 0.97)),
        (Example(Page(), TRAP), said("news")),
    ]
    corpus = Corpus(example for example, _ in pairs)
    return Report(TRAP, corpus, evaluate(corpus, [result for _, result in pairs], palette))


@pytest.fixture(scope="module")
def html(report):
    return report_page(report)


def test_the_tables_show_both_levels_within_80_columns(report):
    summary, _, genres, confusion = tables(report)
    assert summary.header == ["", "by subgenre", "by family"]
    assert "\nforum\n  discussion\n  question\n" in "\n".join(row[0] for row in genres.rows)
    assert ["job", "1", "news 4, about 1, blog 1, guide 1, 21 more"] in confusion.rows
    for table in summary, genres:
        widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
        assert sum(widths) + 2 * (len(widths) - 1) <= 80


def test_the_worst_errors_have_a_title_an_excerpt_and_a_safe_link(html):
    tree = LexborHTMLParser(html)
    linked, script, gone = tree.css("li")[:3]
    assert linked.css_first("a").attributes["href"] == 'https://example.org/?a="b"'
    assert linked.css_first("a").text() == TRAP
    assert re.fullmatch(
        rf"{re.escape(TRAP)} long.{{100,240}}…", linked.css_first(".excerpt").text()
    )
    assert "Labelled job, but given news at 99%" in linked.text()
    assert (script.css_first("h3").text(), script.css("a")) == ("Script", [])
    assert "it has gone" in gone.text()
    assert not tree.css("script")


def test_the_page_fits_a_phone_with_a_confusion_plot_that_can_be_read(html, browser):
    with browser.new_page(viewport={"width": 360, "height": 640}) as page:
        page.set_content(html)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        blog, guide = (
            page.locator("svg").first.get_by_text(name).last.bounding_box()
            for name in ("blog", "guide")
        )
    assert blog["height"] >= 11 and blog["y"] + blog["height"] < guide["y"]


def test_the_json_keeps_its_keys_and_adds_the_second_level(tmp_path, model):
    [thread] = model.classify([Page(html=THREAD)])
    other = next(name for name in model.palette.subgenres("forum") if name != thread.subgenre)
    pages = [
        {"id": "wrong", "html": THREAD, "genre": "forum", "subgenre": other},
        {"id": "also", "html": PRODUCT, "genre": "service", "also": "product"},
        {"id": "wall", "html": "<title>Sign in</title>", "genre": "none"},
    ]
    found = json.loads(
        cli("evaluate", write_json_lines(tmp_path / "a.jsonl", pages), "--json").stdout
    )
    assert (found["accuracy"], found["strict_accuracy"]) == pytest.approx((2 / 3, 1 / 3))
    assert (found["by_family"]["accuracy"], found["none_caught"]) == (1, 1)
    assert found["real_pages_denied"] == 0 and found["intervals"]["accuracy"][1] == 1
    assert [mistake["id"] for mistake in found["mistakes"]] == ["wrong"]
    released = (
        "macro_f1 micro_f1 calibration_error genres confusion calibration featurizers features"
    )
    assert found.keys() >= set(released.split())
