"""A preference as Elasticsearch and OpenSearch query clauses, using core features alone."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from genre_rerank.errors import PreferenceError
from genre_rerank.search.formula import Formula
from genre_rerank.search.stored import score_key

Json: TypeAlias = dict[str, Any]

_SCORED_OUTSIDE_THE_QUERY = ("knn", "retriever", "rank", "sub_searches")
_NEVER_ZERO = {"match", "match_phrase", "multi_match"}
_TINY = 1e-9


def rewrite(body: Mapping[str, Any], preference: Formula) -> Json:
    _check(body)
    body = dict(body)
    if preference.prefer or preference.avoid:
        _check_sort(body.get("sort"))
        query = body.get("query") or {"match_all": {}}
        if "min_score" in body:  # it was chosen for topical scores, so it must see them
            query = {"function_score": {"query": query, "min_score": body.pop("min_score")}}
        body["query"] = _weighted(query, preference)
        if "rescore" in body:
            body["rescore"] = [_rescorer(each, preference) for each in _listed(body["rescore"])]
    if preference.only or preference.without:
        # After the aggregations, so that facets still count the genres left out.
        wanted = [_labelled(preference.only, preference.field)] if preference.only else []
        unwanted = [_labelled(preference.without, preference.field)] if preference.without else []
        own = _listed(body.get("post_filter"))
        body["post_filter"] = {"bool": {"filter": own + wanted, "must_not": unwanted}}
    return body


def _labelled(names: tuple[str, ...], field: str) -> Json:
    levels = [{"terms": {f"{field}.{level}": list(names)}} for level in ("label", "subgenre")]
    return {"bool": {"should": levels}}


def _weighted(query: Json, preference: Formula) -> Json:
    if not query.keys() & _NEVER_ZERO:  # a filter scores 0, and 0 times any factor is 0
        query = {"bool": {"must": query, "should": {"match_all": {"boost": _TINY}}}}
    if preference.prefer:
        lifts = [each for genre in preference.prefer for each in _lifts(genre, preference)]
        functions = [{"weight": preference.floor}, *lifts]
        query = _function_score(query, functions, score_mode="max", max_boost=1.0)
    if preference.avoid:
        query = _function_score(
            query, [_drop(g, preference) for g in preference.avoid], score_mode="min"
        )
    return query


def _function_score(query: Json, functions: list[Json], **options: Any) -> Json:
    return {"function_score": {"query": query, "functions": functions, **options}}


def _lifts(genre: str, preference: Formula) -> list[Json]:
    field, weight = _score_field(genre, preference), preference.prefer[genre]
    rising = {"field": field, "factor": weight / preference.saturation, "missing": 0}
    if weight == 1:  # `max_boost` saturates it, at half the cost of range filters
        return [{"field_value_factor": rising}]
    return [
        {"filter": {"range": {field: {"gte": preference.saturation}}}, "weight": weight},
        {"filter": {"range": {field: {"lt": preference.saturation}}}, "field_value_factor": rising},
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


def _rescorer(rescorer: Any, preference: Formula) -> Any:
    """A sum, mean, least or greatest of two scores carries the factor if both do."""
    match rescorer:
        case {"query": {"score_mode": "multiply"}}:
            return rescorer
        case {"query": {"rescore_query": dict(query)} as inner}:
            return {**rescorer, "query": {**inner, "rescore_query": _weighted(query, preference)}}
    raise _needs_rerank("this kind of `rescore` replaces the query's scores")


def _check(body: Any) -> None:
    if not isinstance(body, Mapping):
        raise PreferenceError(f"a request body is a JSON object, not a {type(body).__name__}")
    query = body.get("query") or {}
    if not isinstance(query, Mapping):
        raise PreferenceError('`query` must be an object, such as {"match": {"text": "kettle"}}')
    for key in _SCORED_OUTSIDE_THE_QUERY:
        if key in body:
            raise _needs_rerank(f"`{key}` is scored outside the query")
    if "hybrid" in query:
        raise _needs_rerank("a `hybrid` query cannot be wrapped")
    for key in body:
        if key in _NEVER_ZERO | {"bool", "match_all", "term", "query_string"}:
            raise PreferenceError(f'this is a bare `{key}` query; wrap it as {{"query": ...}}')
        if key != key.lower():
            raise PreferenceError(f"the body has the key {key!r}; servers take only lower case")


def _check_sort(sort: Any) -> None:
    first = next(iter(_listed(sort)), "_score")
    if first != "_score" and not (isinstance(first, Mapping) and "_score" in first):
        raise PreferenceError(
            "the body sorts by a field, so `prefer` and `avoid` would do nothing; "
            "sort by `_score` first, or use `only` and `without`"
        )


def _needs_rerank(reason: str) -> PreferenceError:
    return PreferenceError(f"{reason}; send the request as it is, and pass its hits to `rerank`")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] if value else []
