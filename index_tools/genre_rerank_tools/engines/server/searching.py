"""A search of an index, alias or data stream on a server."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from genre_rerank import Fields, Palette, Preference, from_stored, lookup
from genre_rerank_tools.engines.documents import Document, Hit, Results
from genre_rerank_tools.engines.server import own, queries
from genre_rerank_tools.engines.server.connection import Connection, Json
from genre_rerank_tools.engines.server.mappings import definition
from genre_rerank_tools.engines.server.matching import Matching
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.engines.snapshot import Snapshot
from genre_rerank_tools.engines.topics import Topic
from genre_rerank_tools.errors import QueryError

WINDOW = 10_000  # how deep `from` and `size` may reach, unless an index's owner has changed it


@dataclass
class ServerSnapshot(Snapshot):
    connection: Connection
    index: str
    mappings: dict[str, Json]
    palette: Palette
    fields: Fields
    matching: Callable[[Topic], Matching]

    def search(self, topic: Topic, preference: Preference, start: int, size: int) -> Results:
        matching, field = self.matching(topic), preference.field
        query = matching.query
        if topic.genre:
            query = {"bool": {"must": query, "filter": queries.labelled(field, topic.genre)}}
        order = {"sort": ["_score", "id"]} if self._has_unique_ids else {}
        ranking = preference.apply({"query": query, **order})
        shown = ["id", field, *self.fields.paths("url"), *self.fields.paths("title")]
        details = {
            "track_total_hits": True,
            "aggs": self._aggregations(field),
            "_source": shown + matching.source,
            **matching.options,
        }
        reply = self._ask(topic, ranking | self._window(topic, ranking, start, size) | details)
        hits = [self._hit(hit, matching, preference) for hit in reply["hits"]["hits"]]
        total = reply["hits"]["total"]["value"]
        return Results.of(total, hits, _counts(reply["aggregations"]), self.palette)

    @property
    def _has_unique_ids(self) -> bool:
        """They order tied hits for good. The server's own order changes when it merges segments."""
        return own.is_ours(self.mappings) and self._types_of("id") == {"keyword"}

    def _types_of(self, path: str) -> set[str | None]:
        return {definition(mapping, path).get("type") for mapping in self.mappings.values()}

    def _window(self, topic: Topic, ranking: Json, start: int, size: int) -> Json:
        """Past the server's window, walk down the ranking to the hit before the first one shown."""
        if start + size <= WINDOW:
            return {"from": start, "size": size}
        if not self._has_unique_ids:
            raise QueryError(
                f"results from this index go no deeper than {WINDOW:,}; narrow the query"
            )
        after: Json = {}
        for passed in range(0, start, WINDOW):
            step = min(WINDOW, start - passed)
            walk = {"size": step, "_source": False, "track_total_hits": False}
            hits = self._ask(topic, ranking | walk | after)["hits"]["hits"]
            if len(hits) < step:
                return {"size": 0}
            after = {"search_after": hits[-1]["sort"]}
        return {"size": size, **after}

    def _aggregations(self, field: str) -> Json:
        """After a rollover the labels may be mapped as text, which only filters can count."""
        paths = [f"{field}.{level}" for level in queries.LEVELS]
        if any("text" in self._types_of(path) for path in paths):
            filters = {name: queries.labelled(field, name) for name in self.palette.names}
            return {"names": {"filters": {"filters": filters}}}
        size = len(self.palette.names)
        return {
            level: {"terms": {"field": f"{field}.{level}", "size": size}}
            for level in queries.LEVELS
        }

    def _ask(self, topic: Topic, body: Json) -> Json:
        # Replicas differ in their statistics, so every page of a ranking asks the same ones.
        replicas = hashlib.sha256(repr(topic).encode()).hexdigest()[:8]
        return search(self.connection, self.index, body, preference=replicas)

    def _hit(self, hit: Json, matching: Matching, preference: Preference) -> Hit:
        source = hit.get("_source", {})
        page = self.fields.page(source)
        result = from_stored(lookup(source, preference.field) or {})
        page_id = own.id_of(hit, self.mappings)
        document = Document(page_id, page.url, page.title, "", result)
        return Hit.of(document, matching.snippet(hit), hit["_score"], preference)


def _counts(aggregations: Json) -> Counter[str]:
    counts = Counter[str]()
    for aggregation in aggregations.values():
        buckets = aggregation["buckets"]
        named = buckets if isinstance(buckets, dict) else {each["key"]: each for each in buckets}
        counts.update({name: bucket["doc_count"] for name, bucket in named.items()})
    return counts
