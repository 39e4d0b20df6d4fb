"""An index as it is at one moment. Each engine has one search, and the others are built on it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from genre_rerank import Content, Palette, Preference
from genre_rerank_tools.engines.documents import Hit, Results
from genre_rerank_tools.engines.topics import Topic

_BATCH = 100


class Snapshot(ABC):
    palette: Palette

    @abstractmethod
    def search(self, topic: Topic, preference: Preference, start: int, size: int) -> Results:
        """`size` hits of the exact ranking, after the first `start`."""

    def search_collapsed(
        self, topic: Topic, preference: Preference, start: int, size: int
    ) -> Results:
        """The same, with only the best chunk of each page.

        A server's own `collapse` needs a keyword field, and takes all hits that lack it for one.
        """
        first = self.search(topic, preference, 0, _BATCH)

        def all_hits() -> Iterator[Hit]:
            yield from first.hits
            seen = _BATCH
            while seen < first.total:
                batch = min(seen, 4 * _BATCH)
                yield from self.search(topic, preference, seen, batch).hits
                seen += batch

        if start >= first.total:
            return replace(first, hits=[])
        pages = _first_of_each_page(all_hits())
        return replace(first, hits=list(islice(pages, start, start + size)))


def _first_of_each_page(hits: Iterable[Hit]) -> Iterator[Hit]:
    seen = set()
    for hit in hits:
        page = Content(url=hit.url or "").page_key or hit.id
        if page not in seen:
            seen.add(page)
            yield hit
