"""What worker processes do with a source's entries."""

from dataclasses import dataclass

from genre_rerank import Explanation, GenreModel, Page, PageError, Result
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.workers.classifier import classify_page


@dataclass(frozen=True)
class Verdict:
    result: Result
    title: str = ""
    explanation: Explanation | None = None


def judge(model: GenreModel, entry: Entry, *, explain: bool = False) -> Verdict:
    page = _parsed(entry)
    result = classify_page(model, page)
    return Verdict(result, page.title, model.explain(page) if explain and result.genre else None)


def prepare(model: GenreModel, entry: Entry, *, main_text: bool = False) -> Document:
    page = _parsed(entry)
    text = page.extracted_text if main_text else page.searchable_text
    return Document(page.id, page.url, page.title, text, classify_page(model, page))


def screen(_: None, entry: Entry) -> None:
    """Training parses pages in its own process, so each is tried here first."""
    _parsed(entry)


def _parsed(entry: Entry) -> Page:
    if problem := entry.failed or entry.skipped:
        raise PageError(problem)
    page = entry.load()
    page.main_text  # noqa: B018 - raises if the page is past a limit
    return page
