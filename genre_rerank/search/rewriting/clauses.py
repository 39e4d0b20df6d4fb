"""The formula and the filters as query clauses."""

import math
from typing import Any, TypeAlias

from genre_rerank.search.formula import Formula
from genre_rerank.search.stored import score_key

Json: TypeAlias = dict[str, Any]

_NEVER_ZERO = {"match", "match_phrase", "multi_match", "knn", "neural"}
_TINY = 1e-9


def filter_clause(preference: Formula) -> Json:
    """The query that matches the documents which pass `only` and `without`."""
    wanted = [_labelled(preference.only, preference.field)] if preference.only else []
    unwanted = [_labelled(preference.without, preference.field)] if preference.without else []
    return {"bool": {"filter": wanted, "must_not": unwanted}}


def weighted(query: Json, preference: Formula) -> Json:
    """The query, with each of its scores multiplied by the document's factor."""
    if not query.keys() & _NEVER_ZERO:  # a filter scores 0, and 0 times any factor is 0
        query = {"bool": {"must": query, "should": {"match_all": {"boost": _TINY}}}}
    return _times_factor(query, preference)


def factor_rescore(preference: Formula, window: int) -> Json:
    """A last `rescore` step that multiplies by the factor, for scores that no query gives."""
    factor = _times_factor({"match_all": {}}, preference)
    return {"window_size": window, "query": {"rescore_query": factor, "score_mode": "multiply"}}


def listed(value: Any) -> list[Any]:
    """The servers take one clause wherever they take a list of them."""
    return value if isinstance(value, list) else [value] if value else []


def _labelled(names: tuple[str, ...], field: str) -> Json:
    levels = [{"terms": {f"{field}.{level}": list(names)}} for level in ("label", "subgenre")]
    return {"bool": {"should": levels}}


def _times_factor(query: Json, preference: Formula) -> Json:
    if preference.prefer:
        lifts = [each for genre in preference.prefer for each in _lifts(genre, preference)]
        functions = [{"weight": preference.floor}, *lifts]
        query = _function_score(query, functions, score_mode="max", max_boost=1.0)
    if preference.avoid:
        drops = [_drop(genre, preference) for genre in preference.avoid]
        query = _function_score(query, drops, score_mode="min")
    return query


def _function_score(query: Json, functions: list[Json], **options: Any) -> Json:
    return {"function_score": {"query": query, "functions": functions, **options}}


def _lifts(genre: str, preference: Formula) -> list[Json]:
    field, saturation = _score_field(genre, preference), preference.saturation
    share = preference.full_shares[genre]
    rising = {
        "field_value_factor": {
            "field": field,
            "factor": preference.steepness * share / saturation,
            "modifier": "log1p",  # to base 10
            "missing": 0,
        },
        "weight": 1 / math.log10(1 + preference.steepness),
    }
    if share == 1:  # `max_boost` saturates it, at half the cost of range filters
        return [rising]
    highest = float(preference.replace(avoid=()).factor({genre: 1.0}))
    return [
        {"filter": {"range": {field: {"gte": saturation}}}, "weight": highest},
        {"filter": {"range": {field: {"lt": saturation}}}, **rising},
    ]


def _drop(genre: str, preference: Formula) -> Json:
    field = _score_field(genre, preference)
    return {
        "filter": {"range": {field: {"gt": preference.floor}}},
        "field_value_factor": {"field": field, "modifier": "reciprocal", "missing": 1},
        "weight": preference.floor,
    }


def _score_field(genre: str, preference: Formula) -> str:
    return f"{preference.field}.scores.{score_key(genre)}"
