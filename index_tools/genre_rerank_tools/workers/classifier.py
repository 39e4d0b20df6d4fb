"""A model in worker processes: `GenreModel.classify` with isolation, on all cores."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

from genre_rerank import GenreModel, GenreRerankError, Page, Palette, Result, to_stored
from genre_rerank_tools.workers.pool import BATCH, TIME_LIMIT, Pool


class ModelFacts(NamedTuple):
    palette: Palette
    id: str

    def stored(self, result: Result) -> dict[str, Any]:
        return to_stored(result, self.palette, self.id)


class Classifier(Pool[GenreModel]):
    """Use it in a `with` block. `model` is a file, or None for the bundled model."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        workers: int | None = None,
        time_limit: float = TIME_LIMIT,
    ) -> None:
        super().__init__(partial(GenreModel.load, model), workers, time_limit)

    @cached_property
    def model(self) -> ModelFacts:
        [(_, facts)] = self.map(_facts, [None])
        if isinstance(facts, GenreRerankError):
            raise facts
        return facts

    @property
    def palette(self) -> Palette:
        return self.model.palette

    def classify(self, pages: Iterable[Page], batch: int = BATCH) -> Iterator[Result]:
        """A result for each page, in order. One that hangs or crashes gets a failed result."""
        # A parsed page cannot be sent to another process; a copy can.
        for _, outcome in self.map(GenreModel.classify, (page.replace() for page in pages), batch):
            yield as_result(outcome)


def as_result(outcome: Result | GenreRerankError) -> Result:
    return outcome if isinstance(outcome, Result) else Result.of_error(outcome)


def _facts(model: GenreModel, _: list[None]) -> list[ModelFacts]:
    return [ModelFacts(model.palette, model.id)]
