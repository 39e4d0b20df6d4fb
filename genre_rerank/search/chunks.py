"""Chunks share their page's genre: a page is put together from them, and classified once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.pages.page import Page
from genre_rerank.search.content import Content, joined

MAX_CHUNKS = 10_000  # of one page
MAX_JOINED = 1_000_000  # characters: more than a model reads, and well inside a page's limit


def classify_chunks(
    model: GenreModel, chunks: Sequence[Content], keys: Sequence[str | None] | None = None
) -> list[Result]:
    """A result for each chunk, in order. Those with one URL get the result of their page.

    `keys` names each chunk's page, for chunks that may have no URL.
    """
    pages = group_chunks([chunk.page_key for chunk in chunks] if keys is None else keys)
    results = model.classify(join_chunks([chunks[number] for number in page]) for page in pages)
    by_number: dict[int, Result] = {}
    for page, result in zip(pages, results, strict=True):
        by_number |= dict.fromkeys(page, result)
    return [by_number[number] for number in range(len(chunks))]


def group_chunks(keys: Iterable[str | None]) -> list[list[int]]:
    """For each page, the places of its chunks among the keys. One with no key stands alone."""
    pages: defaultdict[str | int, list[int]] = defaultdict(list)
    for number, key in enumerate(keys):
        pages[key or number].append(number)
    return list(pages.values())


def join_chunks(chunks: Sequence[Content]) -> Page:
    """The page that they were cut from. Chunks with no recorded position keep their order."""
    if len(chunks) == 1:
        return chunks[0].page()
    distinct = dict.fromkeys(chunks)  # a page may have been loaded twice
    ordered = sorted(distinct, key=lambda chunk: chunk.position)
    title = next((chunk.title for chunk in ordered if chunk.title), "")
    text = joined(chunk.text for chunk in ordered)
    return Page(url=ordered[0].page_key or ordered[0].url, title=title, text=text[:MAX_JOINED])
