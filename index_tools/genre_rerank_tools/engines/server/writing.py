"""Writes to an index of our own on a server."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from genre_rerank import Palette, to_mapping
from genre_rerank_tools.engines.analysis import DEFAULT_ANALYZER, NO_STEMMING, Analyzer
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.engines.index import Outcomes
from genre_rerank_tools.engines.server import own
from genre_rerank_tools.engines.server.bulk import MAX_ITEMS, Write, write_all
from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError
from genre_rerank_tools.engines.server.mappings import definition
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.errors import EngineError
from genre_rerank_tools.workers.classifier import ModelFacts

_STORED_ONLY = {"type": "keyword", "index": False, "doc_values": False}


@dataclass
class Writer:
    connection: Connection
    index: str
    field: str

    def adopt(self, mappings: dict[str, Json], analyzer: str | None) -> None:
        """Only an empty index: a page written into another would replace its owner's document."""
        self._refresh()
        if search(self.connection, self.index, {"size": 0})["hits"]["total"]["value"]:
            raise EngineError(
                f"the index {self.index} holds documents that `index` did not write; score them "
                "with `genre-rerank enrich`, or name a new index"
            )
        analyzer = analyzer or DEFAULT_ANALYZER
        for index, mapping in mappings.items():
            body = own.mapping_for(mapping, analyzer, self._servers_analyzer(index, analyzer))
            self.connection.request("PUT", index, "_mapping", body=body)

    def make_room(self, mappings: dict[str, Json], palette: Palette) -> None:
        """Map whatever an earlier release or a smaller palette did not."""
        for index, mapping in mappings.items():
            body = to_mapping(palette, self.field, mapping)
            if not definition(mapping, "source_file"):
                body["properties"]["source_file"] = _STORED_ONLY
            if body["_meta"] != mapping["_meta"] or "source_file" in body["properties"]:
                self.connection.request("PUT", index, "_mapping", body=body)

    def replace(
        self, documents: Iterable[Document], model: ModelFacts, analyzer: str | None
    ) -> Outcomes:
        def replacement(document: Document) -> Write[Document]:
            action = {"index": {"_index": self.index, "_id": own.key_of(document.id)}}
            return Write(document, action, own.source_of(document, self.field, model, analyzer))

        for document, error in write_all(self.connection, map(replacement, documents)):
            yield document, str(error) if error else None
        self._refresh()

    def remove(self, ids: Iterable[str]) -> None:
        keys = map(own.key_of, ids)
        while batch := list(islice(keys, MAX_ITEMS)):
            self.connection.patiently(partial(self._delete, batch))
        self._refresh()

    def _delete(self, keys: list[str]) -> None:
        lines = (json.dumps({"delete": {"_index": self.index, "_id": key}}) + "\n" for key in keys)
        for item in self.connection.request("POST", "_bulk", body="".join(lines).encode())["items"]:
            if error := item["delete"].get("error"):
                raise ServerError(item["delete"]["status"], error)

    def _servers_analyzer(self, index: str, wanted: str) -> str:
        """For `title` and `text`, which serve the owner's own queries."""
        try:
            self.connection.request(
                "POST", index, "_analyze", body={"analyzer": wanted, "text": "a"}
            )
        except ServerError as error:
            if error.status != 400 or not Analyzer.exists(wanted):
                raise
            return NO_STEMMING
        return wanted

    def _refresh(self) -> None:
        self.connection.request("POST", self.index, "_refresh")
