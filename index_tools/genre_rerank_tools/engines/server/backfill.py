"""Scores a user's index in place, or takes the scores out again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from genre_rerank import META_KEY, Fields, GenreModel, Result, palette_in
from genre_rerank_tools.engines.server.connection import Json, ServerError
from genre_rerank_tools.engines.server.index import PATIENCE, ServerIndex
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.engines.server.survey import (
    Survey,
    require_internal_version,
    require_vacancy,
)
from genre_rerank_tools.engines.server.sweeping import Outcome, Sweep, Update, Updater
from genre_rerank_tools.workers.classifier import Classifier, as_result

EVERYTHING: Json = {"match_all": {}}
_WORKER_BATCH = 100


@dataclass
class Backfill:
    """Making one surveys the index and writes nothing. It raises if an update would do harm."""

    index: ServerIndex
    rate: float | None = None
    """The most documents a second."""
    slice: tuple[int, int] = (0, 1)
    external_versions: bool = False

    def __post_init__(self) -> None:
        self.survey = Survey.of(self.index)
        for hit in self.survey.sample:
            self._checked(hit)
        self._connection = replace(self.index.connection, patience=PATIENCE)

    def unscored(self, model_id: str) -> Json:
        return {"bool": {"must_not": {"term": {f"{self.index.field}.model": model_id}}}}

    def scored(self) -> Json:
        return {"exists": {"field": f"{self.index.field}.model"}}

    def count(self, query: Json) -> int:
        """About how many documents of this slice match."""
        body = {"query": query, "size": 0, "track_total_hits": True}
        total: int = search(self._connection, self.index.index, body)["hits"]["total"]["value"]
        return -(-total // self.slice[1])

    def classify(self, classifier: Classifier, hits: Iterable[Json]) -> Iterator[Update]:
        task, field = partial(_classify_hits, fields=self.index.fields), self.index.field
        for hit, outcome in classifier.map(task, hits, min(_WORKER_BATCH, self._batch)):
            result = as_result(outcome)
            stored = _replacing(hit["_source"].get(field), classifier.model.stored(result))
            yield Update(hit, result, {"doc": {field: stored}})

    def enrich(self, classifier: Classifier, force: bool = False) -> Iterator[Outcome]:
        self.index.add_genre_field(self.survey.mappings, classifier.model.palette)
        sweep = self.sweep(self.index.fields.all_paths(), partial(self.classify, classifier))
        return sweep.run(self.unscored(classifier.model.id), EVERYTHING if force else None)

    def remove(self) -> Iterator[Outcome]:
        body = self._removal()
        sweep = self.sweep([], lambda hits: (Update(hit, Result(), body) for hit in hits))
        yield from sweep.run(self.scored())
        if not self.count(self.scored()):
            self._forget_palette()

    @property
    def _batch(self) -> int:
        return min(self.survey.batch, int((self.rate or 1e9) / 10 + 1))

    def sweep(self, paths: list[str], updater: Updater) -> Sweep:
        reading: Json = {"size": self._batch, "_source": [*paths, self.index.field]}
        reading |= {"version": True, "seq_no_primary_term": True}
        if self.slice[1] > 1:
            reading["slice"] = {"id": self.slice[0], "max": self.slice[1]}

        def updates(hits: Iterable[Json]) -> Iterable[Update]:
            return updater(map(self._checked, hits))

        return Sweep(self._connection, self.index.index, reading, updates, self.rate)

    def _checked(self, hit: Json) -> Json:
        require_vacancy(hit, self.index.field)
        if not self.external_versions:
            require_internal_version(hit)
        return hit

    def _removal(self) -> Json:
        """Only a script can delete a key. A server without scripts is left a null there."""
        field = self.index.field
        probe = {"query": {"script": {"script": "true"}}, "size": 0, "terminate_after": 1}
        try:
            search(self._connection, self.index.index, probe)
        except ServerError:
            return {"doc": {field: None}}
        return {
            "script": {"source": "ctx._source.remove(params.field)", "params": {"field": field}}
        }

    def _forget_palette(self) -> None:
        for index, mapping in self.index.mappings().items():
            if palette_in(mapping, self.index.field):
                meta = mapping["_meta"]
                del meta[META_KEY][self.index.field]
                meta = {key: value for key, value in meta.items() if key != META_KEY or value}
                self._connection.request("PUT", index, "_mapping", body={"_meta": meta})


def _classify_hits(model: GenreModel, hits: list[Json], fields: Fields) -> list[Result]:
    return model.classify(fields.page(hit["_source"]) for hit in hits)


def _replacing(old: Any, new: Json) -> Json:
    """An update is merged into what is there, so the old keys must be sent as nulls."""
    if not isinstance(old, dict):
        return new
    nulls = {key: None for key, value in old.items() if value is not None}
    merged = {k: _replacing(old.get(k), v) if isinstance(v, dict) else v for k, v in new.items()}
    return nulls | merged
