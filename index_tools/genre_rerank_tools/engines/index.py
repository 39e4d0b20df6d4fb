"""The one small interface that every engine has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeAlias

from genre_rerank import Page, Palette, Preference
from genre_rerank_tools.engines.documents import Document, Refusal, Results
from genre_rerank_tools.engines.topics import Topic
from genre_rerank_tools.errors import EngineError, QueryError
from genre_rerank_tools.workers.classifier import ModelFacts

MAX_DEPTH = 10_000  # as the servers have it
MAX_SIZE = 1000
Outcomes: TypeAlias = Generator[tuple[Document, str | None], None, None]
"""Each document with None, or with why the engine refused it."""


class Index(ABC):
    name: str
    """Safe to print."""
    field: str

    @property
    @abstractmethod
    def palette(self) -> Palette: ...

    def preference(self, *arguments: Any, **options: Any) -> Preference:
        """A `Preference` for this index. A genre that the index lacks is an error."""
        return Preference(*arguments, **options, field=self.field).checked(self.palette)

    def search(
        self, query: str, wish: Preference | None = None, *, size: int = 10, page: int = 1
    ) -> Results:
        """One page of the exact ranking by topic and genre. An empty query matches everything."""
        if not (0 <= size <= MAX_SIZE and page >= 1):
            raise QueryError(f"the size must be from 0 to {MAX_SIZE}, and the page 1 or more")
        if size * page > MAX_DEPTH:
            raise QueryError(f"results go no deeper than {MAX_DEPTH:,}; narrow the query")
        topic, wish = self._understood(query, wish)
        return self._search(Topic.of(topic), wish, size * (page - 1), size)

    def groups(
        self, query: str, wish: Preference | None = None, *, size: int = 3, page: int = 1
    ) -> dict[str, Results]:
        """The best hits of each genre, the genre with the best hit first."""
        topic, wish = self._understood(query, wish)
        groups = {
            genre: self.search(topic, wish.replace(only=genre), size=size, page=page)
            for genre in self.search(topic, size=0).facets
            if wish.admits([genre])
        }
        best = {genre: group.hits[0].score for genre, group in groups.items() if group.hits}
        return {genre: groups[genre] for genre in sorted(best, key=lambda genre: -best[genre])}

    def write(
        self,
        documents: Iterable[Document],
        model: ModelFacts,
        report: Callable[[Document, str | None], None] | None = None,
    ) -> list[Refusal]:
        """Add or replace documents, and return those that the engine refused.

        `report` is called with each document as it is done, and with the reason if it was refused.
        """
        refusals = []
        with closing(self._write(documents, model)) as outcomes:
            for document, reason in outcomes:
                if reason:
                    refusals.append(Refusal(document.id, reason))
                if report:
                    report(document, reason)
        return refusals

    @abstractmethod
    def remove(self, ids: Iterable[str]) -> None:
        """Delete these pages. An id that is not in the index is passed over."""

    @abstractmethod
    def ids(self) -> Iterator[str]:
        """The id of every stored page."""

    @abstractmethod
    def pages(self) -> Iterator[Page]:
        """Every stored page."""

    @abstractmethod
    def _write(self, documents: Iterable[Document], model: ModelFacts) -> Outcomes: ...

    @abstractmethod
    def _search(self, topic: Topic, wish: Preference, start: int, size: int) -> Results: ...

    def _understood(self, query: str, wish: Preference | None) -> tuple[str, Preference]:
        topic, wish = (wish or Preference()).with_query(query)
        return topic, wish.replace(field=self.field).checked(self.palette)

    def _require_palette(self, own: Palette | None, model: Palette, remedy: str) -> None:
        if own and own != model:
            raise EngineError(
                f"{self.name} holds scores for another palette ({own}) than the model's "
                f"({model}); {remedy}"
            )
