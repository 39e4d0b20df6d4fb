"""The indexes that an update would harm. Each is refused before anything is written."""

from collections import Counter

from genre_rerank import notes_in
from genre_rerank_tools.engines.server.bulk import Write, write_all
from genre_rerank_tools.engines.server.connection import Json, ServerError
from genre_rerank_tools.engines.server.mappings import definition
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.enriching.survey import Survey
from genre_rerank_tools.errors import EngineError


def require_safe_mappings(survey: Survey) -> None:
    field = survey.field
    for name, mapping in survey.mappings.items():
        if reason := _pruning(mapping) or _refusal_of_updates(survey, name):
            raise EngineError(f"in the index {name}, {reason}; add genres at ingest instead")
        is_ours = notes_in(mapping, field) or definition(mapping, f"{field}.model")
        if definition(mapping, field) and not is_ours:
            raise field_is_taken(name, field)


def field_is_taken(index: str, field: str) -> EngineError:
    return EngineError(f"{index} has its own field {field!r}; pick another --field")


def has_semantic_text(mapping: Json) -> bool:
    inner = mapping.get("properties", {}) | mapping.get("fields", {})
    return mapping.get("type") == "semantic_text" or any(map(has_semantic_text, inner.values()))


def _pruning(mapping: Json) -> str | None:
    """A server rebuilds the whole document from its `_source`."""
    source = mapping.get("_source", {})
    if source.get("enabled") is False or source.get("mode") == "disabled":
        return "`_source` is disabled"
    if source.get("excludes") or source.get("includes"):
        return "`_source` leaves fields out, and an update would destroy them"
    return None


def _refusal_of_updates(survey: Survey, index: str) -> str | None:
    """The legacy format of `semantic_text` takes no partial updates, and a mapping does not say
    which format it has. So the server is sent one that names a version too high ever to land.
    """
    if not has_semantic_text(survey.mappings[index]):
        return None
    for hit in search(survey.connection, index, {"size": 1, "_source": False})["hits"]["hits"]:
        action = {"_index": index, "_id": hit["_id"], "if_seq_no": 2**62, "if_primary_term": 1}
        action |= {"routing": hit["_routing"]} if "_routing" in hit else {}
        probe = Write(None, {"update": action}, {"doc": {}})
        try:
            [(_, error)] = write_all(survey.connection, [probe])
        except ServerError as refusal:
            if refusal.status == 403:  # a dry run, by a user who may only read
                return None
            raise
        if error and error.status == 400:
            return f"a `semantic_text` field rules out partial updates ({error})"
    return None


class Versions:
    """Tells external versions from a server's own, each of which counts one write to its shard."""

    def __init__(self) -> None:
        self._sums, self._writes = Counter[str](), Counter[str]()
        self._too_high: set[str] = set()

    def add(self, hit: Json) -> None:
        index, writes = hit["_index"], hit["_seq_no"] + 1
        self._sums[index] += hit["_version"]
        self._writes[index] = max(self._writes[index], writes)
        if hit["_version"] > writes:
            self._too_high.add(index)

    def require_internal(self, survey: Survey) -> None:
        for index in self._sums:
            if index in self._too_high or self._add_up_to_too_many(survey, index):
                raise EngineError(
                    f"the index {index} uses external versions: an update would take the next "
                    "one, and its owner's next write could fail. Add genres at ingest, or pass "
                    "--external-versions if those versions leap ahead (timestamps do)"
                )

    def _add_up_to_too_many(self, survey: Survey, index: str) -> bool:
        if self._sums[index] <= self._writes[index]:
            return False
        settings = survey.connection.request("GET", index, "_settings")[index]["settings"]["index"]
        # Shrinking leaves this setting behind, and puts the writes of many shards into one.
        if "routing_partition_size" in settings:
            return False
        return self._sums[index] > self._writes[index] * int(settings["number_of_shards"])
