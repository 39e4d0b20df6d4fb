"""A preference applied to the `query` of a request or of a retriever."""

from typing import Any

from genre_rerank.search.formula import Formula
from genre_rerank.search.rewriting.clauses import Json, filter_clause, listed, weighted
from genre_rerank.search.rewriting.refusals import check_sort, needs_rerank

# Where each compound query keeps the queries that find its documents.
_INNER_QUERIES = {
    "bool": ("must", "should", "filter"),
    "boosting": ("positive",),
    "constant_score": ("filter",),
    "dis_max": ("queries",),
    "function_score": ("query",),
    "nested": ("query",),
    "pinned": ("organic",),
    "script_score": ("query",),
}


def rewrite_query(search: Json, preference: Formula) -> None:
    """Weigh a search's query, and filter the vector searches within it."""
    if preference.filters:
        filter_vector_searches(search.get("query"), filter_clause(preference))
    if preference.weighs:
        check_sort(search.get("sort"))
        query = search.get("query") or {"match_all": {}}
        if "min_score" in search:  # it was chosen for topical scores, so it must see them
            query = {"function_score": {"query": query, "min_score": search.pop("min_score")}}
        search["query"] = weighted(query, preference)


def rewrite_hybrid(hybrid: Json, preference: Formula) -> None:
    """OpenSearch's `hybrid` must stay outermost, so each query that it fuses is rewritten."""
    searches = [{"query": query} for query in listed(hybrid.get("queries"))]
    for search in searches:
        rewrite_query(search, preference)
        if preference.filters:
            clauses = {"must": search["query"], "filter": filter_clause(preference)}
            search["query"] = {"bool": clauses}
    hybrid["queries"] = [search["query"] for search in searches]


def weigh_rescore(search: Json, preference: Formula) -> None:
    """A sum, mean, least or greatest of two scores carries the factor if both do."""
    for step in listed(search.get("rescore")):
        match step:
            case {"query": {"score_mode": "multiply"}}:
                pass
            case {"query": {"rescore_query": dict(query)}}:
                step["query"]["rescore_query"] = weighted(query, preference)
            case _:
                raise needs_rerank("this kind of `rescore` replaces the query's scores")


def filter_vector_searches(query: Any, clause: Json) -> None:
    """A filter outside a vector search would only thin out its top k."""
    match query:
        case {"knn": {"field": str()} as knn}:  # Elasticsearch's form
            add_filter(knn, clause)
        case {"knn": dict(by_field)} | {"neural": dict(by_field)}:  # OpenSearch's
            for search in by_field.values():
                if isinstance(search, dict):
                    add_filter(search, clause)
        case dict():
            for kind, options in query.items():
                for key in _INNER_QUERIES.get(kind, ()) if isinstance(options, dict) else ():
                    filter_vector_searches(options.get(key), clause)
        case list():
            for each in query:
                filter_vector_searches(each, clause)


def add_filter(holder: Json, clause: Json, key: str = "filter") -> None:
    own = listed(holder.get(key))
    holder[key] = {"bool": {"filter": [*own, clause]}} if own else clause
