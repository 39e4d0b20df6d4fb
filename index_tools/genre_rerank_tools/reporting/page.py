"""A report as one HTML page that needs nothing else. Text from pages is always escaped."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path

from genre_rerank import GenreRerankError, Page
from genre_rerank.learning import Corpus, Mistake
from genre_rerank_tools.reporting.plots import calibration_plot, confusion_plot
from genre_rerank_tools.reporting.report import Report
from genre_rerank_tools.reporting.tables import Table, tables

EXCERPT_LENGTH = 240
_WEB_ADDRESS = re.compile(r"https?://", re.I)
_INTERVAL = re.compile(r"\([\d.%]+-[\d.%]+\)$")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Genre evaluation</title>
<style>{style}</style>
<h1>Genre evaluation</h1>
<p>{setting}</p>
{sections}
</html>
"""
_CONFUSION = (
    "Each row is a label, and each column is what the model gave. "
    "A darker cell holds more of its row's pages, and a frame marks a family."
)
_CALIBRATION = "On the grey line, a probability of 0.8 is right for 80% of the pages that get it."


def report_page(report: Report) -> str:
    found = report.evaluation
    sections = [_section(table.title, _table(table)) for table in tables(report)]
    sections.append(_section("Confusion matrix", confusion_plot(found), _CONFUSION))
    if found.calibration:
        sections.append(_section("Calibration", calibration_plot(report), _CALIBRATION))
    if found.mistakes:
        items = "".join(_mistake(mistake, report.corpus) for mistake in found.mistakes)
        sections.append(_section("The most confident errors", f"<ol>{items}</ol>"))
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    return _PAGE.format(style=style, setting=escape(report.setting), sections="\n".join(sections))


def _section(title: str, content: str, caption: str = "") -> str:
    caption = caption and f"<p>{caption}</p>"
    return f'<h2>{escape(title)}</h2>{caption}<div class="scrolling">{content}</div>'


def _table(table: Table) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{_cell(cell)}</{tag}>" for cell in cells) + "</tr>"

    rows = "".join(row("td", cells) for cells in table.rows)
    return f"<table>{row('th', table.header)}{rows}</table>"


def _cell(text: str) -> str:
    return _INTERVAL.sub(r"<small>\g<0></small>", escape(text))


def _mistake(mistake: Mistake, corpus: Corpus) -> str:
    example = corpus.examples[mistake.row]
    try:
        page = example.load()
        title, text = page.title, page.main_text
    except (GenreRerankError, OSError) as error:
        title, text = "", f"The page could not be read again: {error}"
    labels, genres = (escape(", ".join(names)) for names in (mistake.labels, mistake.genres))
    return (
        f"<li><h3>{_link(title or mistake.id, example.page)}</h3>"
        f'<p class="address">{escape(example.page.url or mistake.id)}</p>'
        f"<p>Labelled <b>{labels}</b>, but given <b>{genres}</b> at {mistake.confidence:.0%}.</p>"
        f'<p class="excerpt">{escape(_excerpt(text))}</p></li>'
    )


def _link(title: str, page: Page) -> str:
    """Only to the web: any other scheme could run a script or open a local file."""
    if not _WEB_ADDRESS.match(page.url):
        return escape(title)
    return f'<a href="{escape(page.url)}" rel="noreferrer">{escape(title)}</a>'


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= EXCERPT_LENGTH else f"{text[:EXCERPT_LENGTH]}…"
