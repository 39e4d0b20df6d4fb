"""A topic as a server's query: over ready-made terms, or over text that the server analyses."""

from typing import NamedTuple

from genre_rerank_tools.engines.relevance import Clauses, Phrase
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.engines.server.own import HAS_TERMS, TERMS
from genre_rerank_tools.engines.topics import Topic

LEVELS = ("label", "subgenre")


class TextField(NamedTuple):
    path: str
    weight: float
    nested_in: str | None


def over_terms(topic: Topic, clauses: Clauses) -> Json:
    def holds(phrase: Phrase) -> Json:
        sought = {"query": " ".join(phrase.terms), "boost": phrase.field.weight}
        return {"match_phrase": {f"{TERMS}.{phrase.field.name}": sought}}

    return _combined(
        topic,
        optional=[holds(phrase) for phrase in clauses.optional],
        required=[_any_of([holds(phrase) for phrase in each]) for each in clauses.required],
        excluded=[holds(phrase) for phrase in clauses.excluded],
    )


def over_text(topic: Topic, fields: list[TextField]) -> Json:
    def in_any_field(kind: str, text: str) -> Json:
        return _any_of([_in_field(field, kind, text) for field in fields])

    phrases = [in_any_field("match_phrase", phrase) for phrase in topic.phrases]
    return _combined(
        topic,
        optional=[in_any_field("match", topic.words), *phrases],
        required=[in_any_field("match_phrase", phrase) for phrase in topic.required],
        excluded=[in_any_field("match_phrase", phrase) for phrase in topic.excluded],
    )


def over_either(terms: Json, text: Json) -> Json:
    """A document that another program added to an index of ours has text but no terms."""
    ours = {"bool": {"must": terms, "filter": HAS_TERMS}}
    return _any_of([ours, {"bool": {"must": text, "must_not": HAS_TERMS}}])


def labelled(field: str, name: str) -> Json:
    """Documents with this genre or subgenre, even where a server mapped the labels as text."""
    return _any_of([{"match_phrase": {f"{field}.{level}": name}} for level in LEVELS])


def _combined(
    topic: Topic, optional: list[Json], required: list[Json], excluded: list[Json]
) -> Json:
    if topic.matches_all:
        return {"bool": {"must": {"match_all": {}}, "must_not": excluded}}
    if not optional and not required:  # an empty `bool` would match everything
        return {"match_none": {}}
    return {"bool": {"should": optional, "must": required, "must_not": excluded}}


def _in_field(field: TextField, kind: str, text: str) -> Json:
    query = {kind: {field.path: {"query": text, "boost": field.weight}}}
    if not field.nested_in:
        return query
    options = {"score_mode": "max", "ignore_unmapped": True}
    return {"nested": {"path": field.nested_in, "query": query, **options}}


def _any_of(queries: list[Json]) -> Json:
    return {"bool": {"should": queries}}
