"""An index, alias or data stream on a server, as an `Index`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from genre_rerank import Fields, Page, Palette
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.engines.index import Index, Outcomes
from genre_rerank_tools.engines.server import own
from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError
from genre_rerank_tools.engines.server.mappings import largest_of, palettes_in, recorded_fields
from genre_rerank_tools.engines.server.matching import (
    ByOurTerms,
    ByServersAnalyzer,
    Matching,
    highlight_limit,
    text_fields,
)
from genre_rerank_tools.engines.server.scrolling import scroll, search
from genre_rerank_tools.engines.server.searching import ServerSnapshot
from genre_rerank_tools.engines.server.writing import Writer
from genre_rerank_tools.engines.topics import Topic
from genre_rerank_tools.errors import EngineError, NoIndex
from genre_rerank_tools.workers.classifier import ModelFacts

PATIENCE = 300  # seconds: enough for a restart
_ON_ANOTHER_CLUSTER = re.compile(r"(?:^|,)([\w*-]+):(?!:)")


class ServerIndex(Index):
    def __init__(
        self,
        connection: Connection,
        index: str,
        field: str,
        fields: Fields | None = None,
        analyzer: str | None = None,
    ) -> None:
        self.connection, self.index, self.field = connection, index, field
        self.fields, self._analyzer = fields or Fields(), analyzer
        self.name = f"the index {index}"

    def mappings(self) -> dict[str, Json]:
        """The mapping of each concrete index, as it is now."""
        if remote := _ON_ANOTHER_CLUSTER.search(self.index):
            raise EngineError(
                f"{self.index} is on another cluster ({remote[1]}), and a server does not pass on "
                "another cluster's mapping, which holds the palette; name that cluster's own URL, "
                "or send your own request through `rewrite`"
            )
        try:
            reply = self.connection.request("GET", self.index, "_mapping")
        except ServerError as error:
            if error.status == 404 and "index_not_found" in error.details:
                raise NoIndex(str(error)) from error
            raise
        if not reply:
            raise NoIndex(f"no index matches {self.index}")
        return {index: about["mappings"] for index, about in reply.items()}

    def fields_in(self, mappings: dict[str, Json]) -> Fields:
        """Those named now, and else those that `enrich` was given."""
        return Fields(**recorded_fields(mappings, self.field) | self.fields.named)

    def remove(self, ids: Iterable[str]) -> None:
        if not own.is_ours(self.mappings()):
            raise EngineError(f"{self.name} holds documents that `index` did not write")
        self._writer().remove(ids)

    def source_files(self) -> Iterator[tuple[str, str | None]]:
        mappings = self.mappings()
        body = {"size": 1000, "_source": ["id", "source_file"]}
        for hit in scroll(self.connection, self.index, body):
            source_file = hit["_source"].get("source_file") if own.is_ours(mappings) else None
            yield own.id_of(hit, mappings), source_file

    def pages(self) -> Iterator[Page]:
        mappings = self.mappings()
        fields = self.fields_in(mappings)
        body = {"size": 100, "_source": ["id", *fields.all_paths()]}
        for hit in scroll(self.connection, self.index, body):
            yield fields.page(hit["_source"]).replace(id=own.id_of(hit, mappings))

    def page(self, page_id: str) -> Page | None:
        fields = self.fields_in(self.mappings())
        query = {"ids": {"values": [own.key_of(page_id)]}}
        body = {"size": 1, "query": query, "_source": fields.all_paths()}
        hits = search(self.connection, self.index, body)["hits"]["hits"]
        return fields.page(hits[0]["_source"]).replace(id=page_id) if hits else None

    def _snapshot(self) -> ServerSnapshot:
        mappings = self.mappings()
        palette, fields = self._palette_in(mappings), self.fields_in(mappings)
        matching = partial(self._matching, mappings, fields)
        return ServerSnapshot(self.connection, self.index, mappings, palette, fields, matching)

    def _palette_in(self, mappings: dict[str, Json]) -> Palette:
        """While an alias grows into a new palette, that one serves for all its indexes."""
        if not (palettes := palettes_in(mappings, self.field)):
            raise NoIndex(
                f"{self.name} has no genre field {self.field!r}; run `genre-rerank enrich`"
            )
        largest = largest_of(palettes)
        if not all(map(largest.holds, palettes)):
            raise EngineError(
                f"{self.name} spans indexes with different palettes; enrich them alike"
            )
        return largest

    def _matching(self, mappings: dict[str, Json], fields: Fields, topic: Topic) -> Matching:
        searchable = text_fields(mappings, fields)
        has_usual_fields = all(part in fields.paths(part) for part in ("title", "text"))
        if has_usual_fields and (analyzer := own.analyzer_in(mappings)):
            return ByOurTerms(topic, analyzer, searchable)
        if not any(searchable.values()):
            raise EngineError(f"found no text field in {self.name}; name it with --text-field")
        return ByServersAnalyzer(topic, searchable, self._highlight_limit)

    @cached_property
    def _highlight_limit(self) -> Json:
        return highlight_limit(self.connection, self.index)

    def _write(self, documents: Iterable[Document], model: ModelFacts) -> Outcomes:
        writer = self._writer()
        try:
            mappings = self.mappings()
        except NoIndex:
            self.connection.request("PUT", self.index)
            mappings = self.mappings()
        remedy = "keep both with another --field, or move over with `enrich --replace-palette`"
        for palette in palettes_in(mappings, self.field):
            self._require_palette(palette, model.palette, remedy)
        if not own.is_ours(mappings):
            writer.adopt(mappings, self._analyzer)
            mappings = self.mappings()
        if analyzer := own.analyzer_in(mappings):
            self._require_analyzer(analyzer, self._analyzer)
        writer.make_room(mappings, model.palette)
        return writer.replace(documents, model, analyzer)

    def _writer(self) -> Writer:
        return Writer(replace(self.connection, patience=PATIENCE), self.index, self.field)
