"""What scoring an index and taking the scores out have in common."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import Self

from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.engines.server.connection import ServerError
from genre_rerank_tools.enriching.census import Census, Chunks
from genre_rerank_tools.enriching.hazards import require_safe_mappings
from genre_rerank_tools.enriching.settings import Settings
from genre_rerank_tools.enriching.survey import Survey
from genre_rerank_tools.enriching.sweeping import Outcome
from genre_rerank_tools.errors import EngineError


class Job(ABC):
    """Use it in a `with` block. Entering reads the index, and raises if a run would do harm."""

    def __init__(self, index: Index, settings: Settings) -> None:
        self.survey, self.settings = Survey(index), settings
        self._resources = ExitStack()
        require_safe_mappings(self.survey)

    def __enter__(self) -> Self:
        if not self.settings.dry_run:
            self.survey.refresh()
        self.census = Census(self.survey, self.settings.slice)
        self._resources.callback(self.census.close)
        if self.due and not self.settings.external_versions:
            self.census.versions.require_internal(self.survey)
        return self

    def __exit__(self, *error: object) -> None:
        self._resources.close()

    @property
    def due(self) -> int:
        """How many documents a run would update."""
        return self._due_by_index.total()

    def run(self) -> Iterator[Outcome]:
        """An outcome for each document that is due. A blocked index does not stop the others."""
        blocked = []
        for index in self._due_by_index:
            try:
                yield from self._update(index, filter(self._is_due, self.census.pages(index)))
            except ServerError as error:
                if not error.is_block:
                    raise
                blocked.append(f"cannot write to {index}: {error}")
        if self.due:
            self.survey.refresh()
        if blocked:
            raise EngineError("; ".join(blocked))
        self._finish()

    @cached_property
    def _due_by_index(self) -> Counter[str]:
        pages = filter(self._is_due, self.census.pages())
        return Counter(chunk.index_name for page in pages for chunk in page)

    @abstractmethod
    def _is_due(self, page: Chunks) -> bool: ...

    @abstractmethod
    def _update(self, index: str, pages: Iterable[Chunks]) -> Iterator[Outcome]:
        """Update the pages of one concrete index."""

    @abstractmethod
    def _finish(self) -> None: ...
