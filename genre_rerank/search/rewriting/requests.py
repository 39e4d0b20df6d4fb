"""A preference applied to a whole request, by its kind."""

from collections.abc import Mapping
from typing import Any

from genre_rerank.search.formula import Formula
from genre_rerank.search.rewriting import queries
from genre_rerank.search.rewriting.clauses import Json, factor_rescore, filter_clause, listed
from genre_rerank.search.rewriting.refusals import (
    check_body,
    check_sort,
    needs_rerank,
    whole_number,
)
from genre_rerank.search.rewriting.retrievers import rewrite_retriever

_WIDEST_WINDOW = 10_000  # the servers' default `max_rescore_window`


def rewrite(request: Any, preference: Formula) -> Any:
    """A rewritten copy of a request body, or of a `Search` from either client's DSL."""
    body = _plain_copy(request)
    check_body(body)
    body = {key: value for key, value in body.items() if value is not None}  # as the clients do
    _rewrite_body(body, preference)
    if not hasattr(request, "update_from_dict"):
        return body
    if "min_score" in request.to_dict():  # the DSL cannot unset one that moved into the query
        body.setdefault("min_score", 0)
    return request.extra().update_from_dict(body)


def _rewrite_body(body: Json, preference: Formula) -> None:
    depth = whole_number(body, "from", 0) + whole_number(body, "size", 10)
    match body:
        case {"retriever": retriever}:
            rewrite_retriever(retriever, preference, depth)
        case {"knn": _}:
            _rewrite_knn(body, preference, depth)
        case {"query": {"hybrid": dict(hybrid)}}:
            queries.rewrite_hybrid(hybrid, preference)
        case _:
            queries.rewrite_query(body, preference)
    if preference.weighs and "knn" not in body:
        check_sort(body.get("sort"))
        queries.weigh_rescore(body, preference)
    if preference.filters and "retriever" not in body:
        # After the aggregations, so that facets still count the genres left out.
        queries.add_filter(body, filter_clause(preference), "post_filter")


def _rewrite_knn(body: Json, preference: Formula, depth: int) -> None:
    """A top-level `knn` is scored outside the query, so only a `rescore` step can weigh it.

    Turned into a `knn` query, it would find k hits on each shard, and none in a nested field.
    """
    searches = listed(body["knn"])
    if preference.filters:
        queries.filter_vector_searches(body.get("query"), filter_clause(preference))
        for search in searches:
            queries.add_filter(search, filter_clause(preference))
    if preference.weighs:
        if listed(body.get("sort")) not in ([], ["_score"], [{"_score": "desc"}]):
            raise needs_rerank("a top-level `knn` with a `sort` cannot be rescored")
        neighbours = sum(whole_number(search, "k", depth) for search in searches)
        window = _WIDEST_WINDOW if "query" in body else min(neighbours, _WIDEST_WINDOW)
        body["rescore"] = [*listed(body.get("rescore")), factor_rescore(preference, window)]


def _plain_copy(value: Any) -> Any:
    """Dicts and lists of our own, which the rewriting then changes in place."""
    if hasattr(value, "to_dict"):  # an object of the DSL
        value = value.to_dict()
    if isinstance(value, Mapping):
        return {key: _plain_copy(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain_copy(inner) for inner in value]
    return value
