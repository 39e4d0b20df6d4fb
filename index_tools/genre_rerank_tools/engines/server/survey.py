"""What is learnt of a user's index before anything is written to it."""

import json
from dataclasses import dataclass

from genre_rerank import PARTS, palette_in
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.engines.server.index import ServerIndex
from genre_rerank_tools.engines.server.mappings import definition, pruning
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.errors import EngineError

SAMPLE = 200
BATCH_BYTES = 4_000_000
MAX_BATCH = 500


@dataclass(frozen=True)
class Survey:
    mappings: dict[str, Json]
    sample: list[Json]
    """Hits chosen at random."""
    found: dict[str, list[str]]
    """The fields in which the sample has a URL, a title, text and HTML."""

    @classmethod
    def of(cls, index: ServerIndex) -> "Survey":
        """Raises if an update would harm the index."""
        mappings = index.mappings()
        for name, mapping in mappings.items():
            if reason := pruning(mapping):
                raise EngineError(f"in the index {name}, {reason}; add genres at ingest instead")
            theirs = definition(mapping, index.field) and not palette_in(mapping, index.field)
            if theirs and not definition(mapping, f"{index.field}.model"):
                raise EngineError(f"{name} has its own field {index.field!r}; pick another --field")
        body = {
            "query": {"function_score": {"random_score": {"seed": 0, "field": "_seq_no"}}},
            "size": SAMPLE,
            "terminate_after": 50_000,
            "_source": [*index.fields.all_paths(), index.field],
            "version": True,
            "seq_no_primary_term": True,
        }
        sample = search(index.connection, index.index, body)["hits"]["hits"]
        found = {
            part: sorted({p for h in sample if (p := index.fields.found_in(h["_source"], part))})
            for part in PARTS
        }
        return cls(mappings, sample, found)

    @property
    def batch(self) -> int:
        """How many documents to ask for at a time."""
        size = len(json.dumps(self.sample)) / max(len(self.sample), 1)
        return int(min(MAX_BATCH, BATCH_BYTES / size + 1))

    def require_content(self, index: ServerIndex) -> None:
        """With a wrong field, every document would be marked as one that cannot be judged."""
        for part in PARTS if self.sample else ():
            path = getattr(index.fields, part)
            mapped = path and any(definition(each, path) for each in self.mappings.values())
            if path and not self.found[part] and not mapped:
                raise EngineError(f"{index.name} has no field {path!r} (--{part}-field)")
        if self.sample and not self.found["text"] + self.found["html"]:
            names = {name for each in self.mappings.values() for name in each.get("properties", {})}
            raise EngineError(
                f"found no text or HTML in {index.name}; name it with --text-field or "
                f"--html-field (its fields: {', '.join(sorted(names)[:30])})"
            )


def require_internal_version(hit: Json) -> None:
    """A server's own version of a document cannot exceed the count of its shard's writes."""
    if hit["_version"] > hit["_seq_no"] + 1:
        raise EngineError(
            f"the index {hit['_index']} uses external versions: an update would take the next one, "
            "and its owner's next write could fail. Add genres at ingest, or pass "
            "--external-versions if those versions leap ahead (timestamps do)"
        )


def require_vacancy(hit: Json, field: str) -> None:
    """An unmapped field of the owner's may have the same name."""
    value = hit["_source"].get(field)
    if value is not None and not (isinstance(value, dict) and {"model", "format"} <= value.keys()):
        raise EngineError(f"{hit['_index']} has its own field {field!r}; pick another --field")
