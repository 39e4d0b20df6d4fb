"""An index, alias or data stream on a server, as an `Index`."""

import hashlib
import json
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from genre_rerank import META_KEY, Fields, Page, Palette, Preference, palette_in, to_mapping
from genre_rerank_tools.engines.documents import Document, Results
from genre_rerank_tools.engines.index import Index, Outcomes
from genre_rerank_tools.engines.server import queries
from genre_rerank_tools.engines.server.bulk import MAX_ITEMS, Write, write_all
from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError
from genre_rerank_tools.engines.server.mappings import definition
from genre_rerank_tools.engines.server.scrolling import scroll, search
from genre_rerank_tools.engines.topics import Topic
from genre_rerank_tools.errors import EngineError, NoIndex
from genre_rerank_tools.workers.classifier import ModelFacts

PATIENCE = 300  # seconds: enough for a restart
MAX_ID_BYTES = 512
_OURS = f"{META_KEY}_pages"  # in the `_meta` of an index whose documents `write` may replace


def _key(page_id: str) -> str:
    name = page_id.encode()
    return page_id if len(name) <= MAX_ID_BYTES else hashlib.sha256(name).hexdigest()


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

    @property
    def palette(self) -> Palette:
        found = {palette_in(mapping, self.field) for mapping in self._mappings.values()}
        match [palette for palette in found if palette]:
            case [palette]:
                return palette
            case []:
                self.forget_mappings()
                raise NoIndex(
                    f"{self.name} has no genre field {self.field!r}; run `genre-rerank enrich`"
                )
        raise EngineError(f"{self.name} spans indexes with different palettes; enrich them alike")

    def mappings(self) -> dict[str, Json]:
        """The mapping of each concrete index, as it is now."""
        reply = self.connection.request("GET", self.index, "_mapping")
        if not reply:
            raise EngineError(f"no index matches {self.index}")
        return {index: about["mappings"] for index, about in reply.items()}

    def forget_mappings(self) -> None:
        vars(self).pop("_mappings", None)

    def add_genre_field(self, mappings: dict[str, Json], palette: Palette) -> None:
        for index, mapping in mappings.items():
            if palette_in(mapping, self.field) != palette:
                body = to_mapping(palette, self.field, mapping)
                self.connection.request("PUT", index, "_mapping", body=body)
        self.forget_mappings()

    def require_palette(self, mappings: dict[str, Json], palette: Palette) -> None:
        remedy = "keep both with another --field, or move over with `enrich --replace-palette`"
        for mapping in mappings.values():
            self._require_palette(palette_in(mapping, self.field), palette, remedy)

    def _write(self, documents: Iterable[Document], model: ModelFacts) -> Outcomes:
        self._prepare(model.palette)
        patient = replace(self.connection, patience=PATIENCE)
        for document, error in write_all(patient, (self._replacement(d, model) for d in documents)):
            yield document, str(error) if error else None
        patient.request("POST", self.index, "_refresh")

    def remove(self, ids: Iterable[str]) -> None:
        if not self._is_ours(self.mappings()):
            raise EngineError(f"{self.name} holds documents that `index` did not write")
        patient, keys = replace(self.connection, patience=PATIENCE), map(_key, ids)
        while batch := list(islice(keys, MAX_ITEMS)):
            deletions = ({"delete": {"_index": self.index, "_id": key}} for key in batch)
            body = "".join(f"{json.dumps(deletion)}\n" for deletion in deletions).encode()
            for item in patient.request("POST", "_bulk", body=body)["items"]:
                if error := item["delete"].get("error"):
                    raise ServerError(item["delete"]["status"], error)
        patient.request("POST", self.index, "_refresh")

    def ids(self) -> Iterator[str]:
        ours = self._is_ours(self.mappings())
        for hit in scroll(self.connection, self.index, {"size": 1000, "_source": ["id"]}):
            yield hit["_source"]["id"] if ours else hit["_id"]

    def pages(self) -> Iterator[Page]:
        body = {"size": 100, "_source": self.fields.all_paths()}
        for hit in scroll(self.connection, self.index, body):
            yield self.fields.page(hit["_source"]).replace(id=hit["_id"])

    def _search(self, topic: Topic, wish: Preference, start: int, size: int) -> Results:
        titles, texts = self._searchable("title"), self._searchable("text")
        if not titles + texts:
            raise EngineError(f"found no text field in {self.name}; name it with --text-field")
        body = {
            "query": queries.topical_query(topic, titles + texts),
            "from": start,
            "size": size,
            "track_total_hits": True,
            "aggs": queries.facets(self.field, len(self.palette.names)),
            "highlight": queries.highlighting(texts) | self._highlight_limit,
            "_source": ["id", self.field, *self.fields.paths("url"), *self.fields.paths("title")],
        }
        # Replicas order tied hits differently, so every page of a ranking asks the same ones.
        replicas = hashlib.sha256(repr(topic).encode()).hexdigest()[:8]
        reply = search(self.connection, self.index, wish.apply(body), preference=replicas)
        return queries.results_of(
            reply, self.fields, wish, self._is_ours(self._mappings), self.palette
        )

    @cached_property
    def _mappings(self) -> dict[str, Json]:
        return self.mappings()

    @cached_property
    def _highlight_limit(self) -> Json:
        """Without it, one very long page fails the search. Each server has its own spelling."""
        limit = {"max_analyzed_offset": 500_000}
        try:
            search(self.connection, self.index, {"size": 0, "highlight": limit})
        except ServerError as error:
            if error.status != 400:
                raise
            return {"max_analyzer_offset": 500_000}
        return limit

    def _searchable(self, part: str) -> list[str]:
        return [
            path
            for path in self.fields.paths(part)
            if any("text" in definition(m, path).get("type", "") for m in self._mappings.values())
        ]

    def _is_ours(self, mappings: dict[str, Json]) -> bool:
        return all(_OURS in mapping.get("_meta", {}) for mapping in mappings.values())

    def _prepare(self, palette: Palette) -> None:
        try:
            mappings = self.mappings()
        except ServerError as error:
            if error.status != 404:
                raise
            self.connection.request("PUT", self.index)
            mappings = self.mappings()
        self.require_palette(mappings, palette)
        if not self._is_ours(mappings):
            self._adopt(mappings)
        self.add_genre_field(self.mappings(), palette)

    def _adopt(self, mappings: dict[str, Json]) -> None:
        """Only an empty index: a page written into another would replace its owner's document."""
        self.connection.request("POST", self.index, "_refresh")
        if search(self.connection, self.index, {"size": 0})["hits"]["total"]["value"]:
            raise EngineError(
                f"{self.name} holds documents that `index` did not write; score them with "
                "`genre-rerank enrich`, or name a new index"
            )
        text = {"type": "text", "analyzer": self._available_analyzer(), "index_options": "offsets"}
        keyword = {"type": "keyword", "ignore_above": 2048}
        wanted = {"id": keyword, "url": keyword, "title": text, "text": text}
        for index, mapping in mappings.items():
            missing = {name: kind for name, kind in wanted.items() if not definition(mapping, name)}
            body = {"_meta": mapping.get("_meta", {}) | {_OURS: 1}, "properties": missing}
            self.connection.request("PUT", index, "_mapping", body=body)

    def _available_analyzer(self) -> str:
        wanted = self._analyzer or "english"
        try:
            self.connection.request(
                "POST", self.index, "_analyze", body={"analyzer": wanted, "text": "a"}
            )
        except ServerError as error:
            if self._analyzer or error.status != 400:
                raise
            warnings.warn("the server has no english analyzer; words are not stemmed", stacklevel=1)
            return "standard"
        return wanted

    def _replacement(self, page: Document, model: ModelFacts) -> Write[Document]:
        body = {"id": page.id, "url": page.url, "title": page.title, "text": page.text}
        action = {"index": {"_index": self.index, "_id": _key(page.id)}}
        return Write(page, action, {**body, self.field: model.stored(page.result)})
