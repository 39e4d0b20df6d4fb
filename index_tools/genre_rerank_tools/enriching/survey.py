"""What is learnt of a user's index from its mappings and a sample."""

import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from genre_rerank import PARTS, notes_in
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.engines.server.connection import Json, ServerError
from genre_rerank_tools.engines.server.index import PATIENCE, ServerIndex
from genre_rerank_tools.engines.server.mappings import definition, largest_of, palettes_in
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.errors import EngineError

SAMPLE = 100
BATCH_BYTES = 4_000_000
MAX_BATCH = 500


class Survey:
    """Making one writes nothing."""

    def __init__(self, index: Index) -> None:
        if not isinstance(index, ServerIndex):
            raise EngineError(
                "enrich needs a server's index, such as http://localhost:9200/pages, and from "
                "Python a synchronous client; to score a folder's pages again, run `index` again"
            )
        self.index, self.field = index, index.field
        self.mappings = index.mappings()
        self.connection = replace(index.connection, patience=PATIENCE)
        self.fields = index.fields_in(self.mappings)
        self.palette = largest_of(palettes_in(self.mappings, self.field))

    def note(self, name: str) -> Any:
        """What an earlier run recorded in the mappings under that name, or None."""
        notes = (notes_in(mapping, self.field).get(name) for mapping in self.mappings.values())
        return next(filter(None, notes), None)

    @cached_property
    def sample(self) -> list[Json]:
        """Documents chosen at random."""
        body = {
            "query": {"function_score": {"random_score": {"seed": 0, "field": "_seq_no"}}},
            "size": SAMPLE,
            "terminate_after": 50_000,
        }
        hits = search(self.connection, self.index.index, body)["hits"]["hits"]
        if any("_source" not in hit for hit in hits):
            raise EngineError(f"{self.index.name} keeps no `_source`; add genres at ingest instead")
        return [hit["_source"] for hit in hits]

    @cached_property
    def found(self) -> dict[str, list[str]]:
        """The fields in which the sample has a URL, a title, text and HTML."""
        return {part: self._paths_found(part) for part in PARTS}

    @cached_property
    def batch(self) -> int:
        """How many documents to ask for at a time."""
        size = len(json.dumps(self.sample)) / max(len(self.sample), 1)
        return int(min(MAX_BATCH, BATCH_BYTES / size + 1))

    def refresh(self) -> None:
        with self.needing("_refresh"):
            self.connection.request("POST", self.index.index, "_refresh")

    @contextmanager
    def needing(self, api: str) -> Iterator[None]:
        """The index is known to be there, so a "not found" can only mean the API."""
        try:
            yield
        except ServerError as error:
            if error.status not in (400, 404, 405, 410, 501) or "root_cause" in error.details:
                raise
            raise EngineError(
                f"{self.connection.name} has no {api} API, as is so of Amazon OpenSearch "
                "Serverless; add genres at ingest instead"
            ) from error

    def require_content(self) -> None:
        """With a wrong field, every document would be marked as one that cannot be judged."""
        if not self.sample:
            return
        for part, path in self.index.fields.named.items():
            if path and not self.found[part] and not self._is_mapped(path):
                raise EngineError(f"{self.index.name} has no field {path!r} (--{part}-field)")
        if not self.found["text"] + self.found["html"]:
            names = {name for each in self.mappings.values() for name in each.get("properties", {})}
            raise EngineError(
                f"found no text or HTML in {self.index.name}; name it with --text-field or "
                f"--html-field (its fields: {', '.join(sorted(names)[:30])})"
            )
        if not self.found["url"] and self.fields.url != "":
            warnings.warn(
                f"found no URL in {self.index.name}, so genres are less accurate and chunks are "
                "judged one by one; name its field with --url-field",
                stacklevel=2,
            )

    def _paths_found(self, part: str) -> list[str]:
        paths = {self.fields.found_in(document, part) for document in self.sample}
        return sorted(filter(None, paths))

    def _is_mapped(self, path: str) -> bool:
        return any(definition(mapping, path) for mapping in self.mappings.values())
