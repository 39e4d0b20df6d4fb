"""What worker processes do with a source's entries."""

from collections.abc import Callable
from dataclasses import dataclass

from genre_rerank import Explanation, GenreModel, Page, PageError, Result
from genre_rerank_tools.sources.entry import Entry


@dataclass(frozen=True)
class Verdict:
    result: Result
    title: str = ""
    explanation: Explanation | None = None


def classify_entries(
    model: GenreModel, entries: list[Entry], *, view: Callable[[Page], Page] = Page.replace
) -> list[Result]:
    return model.classify(view(_loaded(entry)) for entry in entries)


def judge(model: GenreModel, entries: list[Entry], *, explain: bool = False) -> list[Verdict]:
    pages = [_loaded(entry) for entry in entries]
    titles = [page.title for page in pages]
    return [
        Verdict(result, title, model.explain(page) if explain and result.genre else None)
        for page, title, result in zip(pages, titles, model.classify(pages), strict=True)
    ]


def _loaded(entry: Entry) -> Page:
    if problem := entry.failed or entry.skipped:
        raise PageError(problem)
    return entry.load()
