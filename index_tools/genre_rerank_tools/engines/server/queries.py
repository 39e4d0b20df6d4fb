"""A topic as a request to a server, and its reply as results."""

from genre_rerank import Fields, Palette, Preference, from_stored, lookup
from genre_rerank_tools.engines.documents import SNIPPET_LENGTH, Document, Hit, Results, Snippet
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.engines.topics import Topic

_MARK = "\ue000"  # for private use, so that a page's own markup is never taken for a highlight


def topical_query(topic: Topic, fields: list[str]) -> Json:
    def match(words: str, kind: str = "phrase") -> Json:
        return {"multi_match": {"query": words, "fields": fields, "type": kind, "tie_breaker": 0.3}}

    if topic.is_empty:
        return {"match_all": {}}
    # With one idf for all fields, a word that is rare in titles alone cannot swamp the text.
    words = match(topic.words, "cross_fields")
    if not topic.phrases and not topic.required:
        return words
    optional, required = map(match, topic.phrases), map(match, topic.required)
    return {"bool": {"should": [words, *optional], "must": list(required)}}


def highlighting(fields: list[str]) -> Json:
    sizes = {"fragment_size": SNIPPET_LENGTH, "no_match_size": SNIPPET_LENGTH}
    marks = {"pre_tags": [_MARK], "post_tags": [_MARK]}
    return {"fields": {field: {} for field in fields}, "number_of_fragments": 1, **sizes, **marks}


def facets(field: str, genres: int) -> Json:
    levels = ("label", "subgenre")
    return {level: {"terms": {"field": f"{field}.{level}", "size": genres}} for level in levels}


def results_of(
    reply: Json, fields: Fields, wish: Preference, own_ids: bool, palette: Palette
) -> Results:
    hits = []
    for hit in reply["hits"]["hits"]:
        source = hit.get("_source", {})
        page, result = fields.page(source), from_stored(lookup(source, wish.field) or {})
        name = source.get("id", hit["_id"]) if own_ids else hit["_id"]
        [fragment, *_] = next(iter(hit.get("highlight", {}).values()), [""])
        snippet = Snippet.of(fragment[: 2 * SNIPPET_LENGTH].split(_MARK))
        document = Document(name, page.url, page.title, "", result)
        hits.append(Hit.of(document, snippet, hit["_score"], wish))
    counts = {
        b["key"]: b["doc_count"]
        for level in reply["aggregations"].values()
        for b in level["buckets"]
    }
    return Results.of(reply["hits"]["total"]["value"], hits, counts, palette)
