"""From the documents of a page to the updates that give them its genre."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from genre_rerank import (
    Content,
    GenreModel,
    PreferenceError,
    Result,
    group_chunks,
    join_chunks,
    page_digest,
    to_stored,
)
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.enriching.fetching import Fetched
from genre_rerank_tools.enriching.pinning import certainly, pinned_name
from genre_rerank_tools.enriching.sweeping import Update
from genre_rerank_tools.workers.classifier import Classifier, as_result

WORKER_BATCH = 100


class Scorer:
    def __init__(self, classifier: Classifier, field: str, batch: int = WORKER_BATCH) -> None:
        self._classifier, self._field, self._batch = classifier, field, min(batch, WORKER_BATCH)

    def __call__(self, pages: Iterable[list[Fetched]]) -> Iterator[Update]:
        documents, to_send = tee(_regrouped(pages))
        contents = ([chunk.content for chunk in page] for page in to_send)
        outcomes = self._classifier.map(_classify, contents, self._batch)
        for (_, outcome), page in zip(outcomes, documents, strict=True):
            yield from self._updates(page, as_result(outcome))

    def _updates(self, page: list[Fetched], result: Result) -> list[Update]:
        model = self._classifier.model
        genre_fields = [chunk.stored for chunk in page if chunk.stored]
        if pinned := pinned_name(genre_fields, model.palette):
            try:
                result = certainly(pinned, model.palette)
            except PreferenceError as error:
                failure = Result(error=f"its label was set by hand to an {error}", failed=True)
                return [Update(chunk, failure, None) for chunk in page]
        inputs = page_digest([chunk.content.digest for chunk in page])
        stored = to_stored(result, model.palette, model.id, inputs)
        if pinned:
            stored["pinned"] = True
        return [self._update(chunk, result, stored) for chunk in page]

    def _update(self, chunk: Fetched, result: Result, stored: Json) -> Update:
        old = chunk.stored or {}
        if result.failed and stored.items() <= old.items():
            return Update(chunk, result, None, skipped=f"failed as before ({result.error})")
        return Update(chunk, result, {"doc": {self._field: _replacing(old, stored)}})


def _regrouped(pages: Iterable[list[Fetched]]) -> Iterator[list[Fetched]]:
    """A URL may have changed since the census. Chunks come in the order of their writing."""
    for page in pages:
        page.sort(key=lambda chunk: chunk.seq_no or 0)
        for numbers in group_chunks(chunk.content.page_key for chunk in page):
            yield [page[number] for number in numbers]


def _classify(model: GenreModel, pages: list[list[Content]]) -> list[Result]:
    return model.classify(map(join_chunks, pages))


def _replacing(old: Any, new: Json) -> Json:
    """An update is merged into what is there, so the old keys must be sent as nulls."""
    if not old or not isinstance(old, dict):
        return new
    nulls = {key: None for key, value in old.items() if value is not None}
    objects = {key: value for key, value in new.items() if isinstance(value, dict)}
    inner = {key: _replacing(old.get(key), value) for key, value in objects.items()}
    return nulls | new | inner
