"""What worker processes do with a source's entries."""

from collections.abc import Callable

from genre_rerank import Explanation, GenreModel, Page, PageError, Result
from genre_rerank_tools.sources.entry import Entry


def classify_entries(
    model: GenreModel, entries: list[Entry], *, view: Callable[[Page], Page] = Page.replace
) -> list[Result]:
    return model.classify(view(_loaded(entry)) for entry in entries)


def explain_entries(
    model: GenreModel, entries: list[Entry]
) -> list[tuple[Result, Explanation | None]]:
    pages = [_loaded(entry) for entry in entries]
    return [
        (result, model.explain(page) if result.genre else None)
        for page, result in zip(pages, model.classify(pages), strict=True)
    ]


def _loaded(entry: Entry) -> Page:
    if problem := entry.failed or entry.skipped:
        raise PageError(problem)
    return entry.load()
