"""A search of the embedded engine: its hits, facets and snippets."""

import json
from collections import Counter

from tantivy import Query

from genre_rerank import Preference
from genre_rerank_tools.engines.documents import Hit, Results
from genre_rerank_tools.engines.embedded.errors import engine_errors
from genre_rerank_tools.engines.embedded.queries import Queries, filtered
from genre_rerank_tools.engines.embedded.ranking import Ranked, Ranker
from genre_rerank_tools.engines.embedded.reading import Reader
from genre_rerank_tools.engines.relevance import Clauses
from genre_rerank_tools.engines.snapshot import Snapshot
from genre_rerank_tools.engines.snippets import Highlighter
from genre_rerank_tools.engines.topics import Topic

_MAX_LABEL_SETS = 60_000  # just under tantivy's limit on buckets


class EmbeddedSnapshot(Snapshot):
    def __init__(self, reader: Reader, index_name: str) -> None:
        self.palette = reader.manifest.palette
        self._reader, self._index_name = reader, index_name
        self._queries = Queries(reader.schema, reader.layout)

    def search(self, topic: Topic, preference: Preference, start: int, size: int) -> Results:
        fields = self._reader.layout.fields
        clauses = Clauses.of(topic, fields)
        highlighter = Highlighter(clauses, fields[0])
        with engine_errors(self._index_name):
            query = self._queries.topical(clauses, topic.matches_all)
            if topic.genre:
                query = filtered(query, [self._queries.labelled([topic.genre])])
            total, counts = self._counts(query, preference)
            stop = min(start + size, total)
            ranked = self._top(query, preference, stop)[start:stop] if start < stop else []
            hits = [self._hit(each, highlighter, preference) for each in ranked]
        return Results.of(total, hits, counts, self.palette)

    def _counts(self, query: Query, preference: Preference) -> tuple[int, Counter[str]]:
        """The total and the facets both follow from how often each set of labels occurs."""
        request = {"sets": {"terms": {"field": "labels", "size": _MAX_LABEL_SETS}}}
        total, counts = 0, Counter[str]()
        for bucket in self._reader.searcher.aggregate(query, request)["sets"]["buckets"]:
            labels = [self.palette.names[number] for number in json.loads(bucket["key"])]
            counts.update(dict.fromkeys(labels, bucket["doc_count"]))
            if preference.admits(labels):
                total += bucket["doc_count"]
        return total, counts

    def _top(self, query: Query, preference: Preference, count: int) -> list[Ranked]:
        only = [self._queries.labelled(preference.only)] if preference.only else []
        without = [self._queries.labelled(preference.without)] if preference.without else []
        ranker = Ranker(self._reader, self._queries, preference)
        return ranker.top(filtered(query, only, without), count)

    def _hit(self, ranked: Ranked, highlighter: Highlighter, preference: Preference) -> Hit:
        document = self._reader.record_at(ranked.address).document()
        return Hit.of(document, highlighter.snippet(document.text), ranked.score, preference)
