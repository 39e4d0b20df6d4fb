"""The one small interface that every engine has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeAlias

from genre_rerank import Page, Palette, Preference
from genre_rerank_tools.engines.documents import Document, Refusal, Results
from genre_rerank_tools.engines.search import Search
from genre_rerank_tools.engines.snapshot import Snapshot
from genre_rerank_tools.errors import EngineError
from genre_rerank_tools.workers.classifier import ModelFacts

Outcomes: TypeAlias = Generator[tuple[Document, str | None], None, None]
"""Each document with None, or with why the engine refused it."""


class Index(ABC):
    """Every call sees the index as it is then, whatever has been written since it was opened."""

    name: str
    """Safe to print."""
    field: str

    @property
    def palette(self) -> Palette:
        return self._snapshot().palette

    def preference(self, *arguments: Any, **options: Any) -> Preference:
        """A `Preference` for this index. A genre that the index lacks is an error."""
        return Preference(*arguments, **options, field=self.field).checked(self.palette)

    def search(
        self,
        query: str,
        wish: Preference | None = None,
        *,
        size: int = 10,
        page: int = 1,
        infer: bool = False,
        collapse: bool = False,
    ) -> Results:
        """One page of the exact ranking by topic and genre. An empty query matches everything.

        `infer` prefers the genres that the query's words ask for, unless a genre is named.
        `collapse` keeps the best hit of each URL, for an index of chunks.
        """
        return self._search(query, wish, infer, collapse).results(size, page)

    def groups(
        self,
        query: str,
        wish: Preference | None = None,
        *,
        size: int = 3,
        page: int = 1,
        infer: bool = False,
        collapse: bool = False,
    ) -> dict[str, Results]:
        """The best hits of each top-level genre, the genre with the best hit first."""
        return self._search(query, wish, infer, collapse).groups(size, page)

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

    def ids(self) -> Iterator[str]:
        return (page_id for page_id, _ in self.source_files())

    @abstractmethod
    def source_files(self) -> Iterator[tuple[str, str | None]]:
        """Each page's id and `Document.source_file`, or None where that was not recorded."""

    @abstractmethod
    def pages(self) -> Iterator[Page]:
        """Every stored page."""

    @abstractmethod
    def page(self, page_id: str) -> Page | None: ...

    @abstractmethod
    def _snapshot(self) -> Snapshot: ...

    @abstractmethod
    def _write(self, documents: Iterable[Document], model: ModelFacts) -> Outcomes: ...

    def _search(
        self, query: str, preference: Preference | None, infer: bool, collapse: bool
    ) -> Search:
        preference = (preference or Preference()).replace(field=self.field)
        return Search(self._snapshot(), query, preference, infers=infer, collapses=collapse)

    def _require_palette(self, own: Palette, model: Palette, remedy: str) -> None:
        """An index grows into any palette that holds its own."""
        if not model.holds(own):
            raise EngineError(
                f"{self.name} holds scores for another palette ({own}) than the model's "
                f"({model}); {remedy}"
            )

    def _require_analyzer(self, own: str, wanted: str | None) -> None:
        if wanted and wanted.lower() != own.lower():
            raise EngineError(f"{self.name} has the analyzer {own}; name a new index")
