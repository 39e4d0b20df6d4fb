"""Removes pages by id."""

from collections import defaultdict
from collections.abc import Iterable

from genre_rerank import Page
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.indexing.ids import canonical_url
from genre_rerank_tools.indexing.summary import IndexSummary, PageReport
from genre_rerank_tools.sources.reading import absolute, name_of
from genre_rerank_tools.sources.records import CHUNK_MARK


def remove_pages(index: Index, ids: str | Iterable[str]) -> IndexSummary:
    """An id may also be a relative path, or any spelling of a URL. An unknown one is a failure."""
    names = [ids] if isinstance(ids, str) else list(ids)
    stored = _stored_ids(index, {spelling for name in names for spelling in _spellings(name)})
    removed: set[str] = set()
    summary = IndexSummary()
    for name in dict.fromkeys(names):
        found = next((stored[each] for each in _spellings(name) if each in stored), [])
        if not found:
            summary.add(PageReport(Page(id=name).id, "failed", f"not in {index.name}"))
        summary.removed += [Page(id=page_id).id for page_id in found if page_id not in removed]
        removed.update(found)
    index.remove(sorted(removed))
    return summary


def _spellings(name: str) -> tuple[str, ...]:
    if CHUNK_MARK in name:  # as a URL, it would name the whole page
        return (name,)
    return name, canonical_url(Page(url=name).url), name_of(absolute(name))


def _stored_ids(index: Index, wanted: set[str]) -> dict[str, list[str]]:
    """What each of the wanted names stands for. A page's URL also stands for its chunks."""
    stored = defaultdict(list)
    for page_id, _ in index.source_files():
        url, is_chunk, _ = page_id.partition(CHUNK_MARK)
        names = {page_id, canonical_url(url)} if is_chunk else {page_id}
        for name in names & wanted:
            stored[name].append(page_id)
    return stored
