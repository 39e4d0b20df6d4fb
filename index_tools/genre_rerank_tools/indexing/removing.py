"""Removes pages by id."""

from collections.abc import Iterable

from genre_rerank import Page
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.indexing.ids import canonical_url
from genre_rerank_tools.indexing.summary import IndexSummary, PageReport
from genre_rerank_tools.sources.reading import absolute


def remove_pages(index: Index, ids: str | Iterable[str]) -> IndexSummary:
    """An id may also be a relative path, or any spelling of a URL. An unknown one is a failure."""
    spellings = {name: _spellings(name) for name in ([ids] if isinstance(ids, str) else ids)}
    wanted = {spelling for each in spellings.values() for spelling in each}
    stored = {page_id for page_id, _ in index.source_files() if page_id in wanted}
    found = {
        name: next((spelling for spelling in each if spelling in stored), None)
        for name, each in spellings.items()
    }
    removed = list(dict.fromkeys(filter(None, found.values())))
    index.remove(removed)
    unknown = (Page(id=name).id for name in found if not found[name])
    return IndexSummary(
        removed=[Page(id=page_id).id for page_id in removed],
        failed=[PageReport(name, "failed", f"not in {index.name}") for name in unknown],
    )


def _spellings(name: str) -> tuple[str, ...]:
    return name, canonical_url(Page(url=name).url), str(absolute(name))
