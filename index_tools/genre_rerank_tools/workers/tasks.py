"""What worker processes do with a source's entries."""

from dataclasses import dataclass

from genre_rerank import Explanation, GenreModel, Page, PageError, Result
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.sources.entry import Entry


@dataclass(frozen=True)
class Verdict:
    result: Result
    title: str = ""
    explanation: Explanation | None = None


def judge(model: GenreModel, entries: list[Entry], *, explain: bool = False) -> list[Verdict]:
    pages = [_parsed(entry) for entry in entries]
    return [
        Verdict(result, page.title, model.explain(page) if explain and result.genre else None)
        for page, result in zip(pages, model.classify(pages), strict=True)
    ]


def prepare(model: GenreModel, entries: list[Entry], *, main_text: bool = False) -> list[Document]:
    pages = [_parsed(entry) for entry in entries]
    texts = (page.extracted_text if main_text else page.searchable_text for page in pages)
    return [
        Document(page.id, page.url, page.title, text, result)
        for page, text, result in zip(pages, texts, model.classify(pages), strict=True)
    ]


def screen(_: None, entries: list[Entry]) -> list[str]:
    """Training parses pages in its own process, so each is tried here first."""
    return [_parsed(entry).id for entry in entries]


def _parsed(entry: Entry) -> Page:
    if problem := entry.failed or entry.skipped:
        raise PageError(problem)
    page = entry.load()
    page.main_text  # noqa: B018 - raises if the page is past a limit
    return page
