"""One search of the embedded engine: its query, facets and snippets."""

import json
from collections import Counter
from itertools import pairwise

import tantivy
from tantivy import Occur, Query

from genre_rerank import Preference, from_stored
from genre_rerank_tools.engines.documents import SNIPPET_LENGTH, Document, Hit, Results, Snippet
from genre_rerank_tools.engines.embedded.folder import Manifest
from genre_rerank_tools.engines.embedded.ranking import Ranker, any_of, filtered
from genre_rerank_tools.engines.topics import Topic

_SNIPPET_SOURCE = 3000  # characters; analysing a whole long page would cost more than the search


class Search:
    def __init__(
        self, index: tantivy.Index, manifest: Manifest, analyzer: tantivy.TextAnalyzer, topic: Topic
    ) -> None:
        self._searcher, self._schema, self._manifest = index.searcher(), index.schema, manifest
        words = [[token] for token in dict.fromkeys(analyzer.analyze(topic.words))]
        optional = [*words, *filter(None, map(analyzer.analyze, topic.phrases))]
        required = [*filter(None, map(analyzer.analyze, topic.required))]
        self._tokens = [tokens[0] for tokens in required + optional]
        clauses = [(Occur.Should, self._phrase(tokens)) for tokens in optional]
        clauses += [(Occur.Must, self._phrase(tokens)) for tokens in required]
        self._query = Query.all_query() if topic.is_empty else Query.boolean_query(clauses)

    def results(self, wish: Preference, start: int, size: int) -> Results:
        total, facets = self._counts(wish)
        if not size or start >= total:
            return Results.of(total, [], facets, self._manifest.palette)
        only, without = self._labelled(wish.only), self._labelled(wish.without)
        query = filtered(self._query, [any_of(only)] if only else [], without)
        ranked = Ranker(self._searcher, self._schema, self._manifest, wish).top(query, start + size)
        snippets = tantivy.SnippetGenerator.create(
            self._searcher, self._query, self._schema, "text"
        )
        snippets.set_max_num_chars(SNIPPET_LENGTH)
        hits = []
        for score, _, address in ranked[start : start + size]:
            document = stored_document(self._searcher.doc(address))
            hits.append(Hit.of(document, self._snippet(document.text, snippets), score, wish))
        return Results.of(total, hits, facets, self._manifest.palette)

    def _phrase(self, tokens: list[str]) -> Query:
        if len(tokens) == 1:
            return Query.term_query(self._schema, "text", tokens[0], "freq")
        return Query.phrase_query(self._schema, "text", [*tokens])

    def _labelled(self, genres: tuple[str, ...]) -> list[Query]:
        numbers = map(self._manifest.palette.names.index, genres)
        return [Query.term_query(self._schema, "label", number, "basic") for number in numbers]

    def _counts(self, wish: Preference) -> tuple[int, dict[str, int]]:
        """The total and the facets both follow from how often each set of labels occurs."""
        request = {"sets": {"terms": {"field": "labels", "size": 60_000}}}
        total, facets = 0, Counter[str]()
        for bucket in self._searcher.aggregate(self._query, request)["sets"]["buckets"]:
            labels = [self._manifest.palette.names[n] for n in json.loads(bucket["key"])]
            total += bucket["doc_count"] * wish.admits(labels)
            facets.update(dict.fromkeys(labels, bucket["doc_count"]))
        return total, facets

    def _snippet(self, text: str, generator: tantivy.SnippetGenerator) -> Snippet:
        lowered = text.lower()
        stems = (token[:-1] if len(token) > 4 else token for token in self._tokens)
        first = min((place for stem in stems if (place := lowered.find(stem)) >= 0), default=0)
        start = text.find(" ", first - 80, first) + 1 or first if first > 80 else 0
        found = generator.snippet_from_doc(tantivy.Document(text=text[start:][:_SNIPPET_SOURCE]))
        if not (fragment := found.fragment().encode()):
            return Snippet.of([text[:SNIPPET_LENGTH]])
        edges = [edge for mark in found.highlighted() for edge in (mark.start, mark.end)]  # bytes
        return Snippet.of([fragment[a:b].decode() for a, b in pairwise([0, *edges, len(fragment)])])


def stored_document(stored: tantivy.Document) -> Document:
    record = json.loads(stored["record"][0])
    text, title, *_ = stored["text"]
    return Document(record["id"], record["url"], title, text, from_stored(record["genre"]))
