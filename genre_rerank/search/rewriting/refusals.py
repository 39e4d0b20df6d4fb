"""The requests that cannot be rewritten rightly, each refused with what to do instead."""

from typing import Any

from genre_rerank.errors import PreferenceError
from genre_rerank.search.rewriting.clauses import Json, listed

_SEARCHES = {"query", "knn", "retriever"}
_TEMPLATE_KEYS = {"id", "source", "params"}
_OTHER_KEYS = frozenset(
    """
    _source aggregations aggs collapse derived docvalue_fields explain ext fields from highlight
    include_named_queries_score indices_boost min_score pit post_filter profile rescore
    runtime_mappings script_fields search_after search_pipeline seq_no_primary_term size slice sort
    stats stored_fields suggest terminate_after timeout track_scores track_total_hits version
    """.split()
)


def check_body(body: Any) -> None:
    if not isinstance(body, dict):
        raise PreferenceError(f"a request body is a JSON object, not a {type(body).__name__}")
    if not isinstance(body.get("query") or {}, dict):
        raise PreferenceError('`query` must be an object, such as {"match": {"text": "kettle"}}')
    if legacy := body.keys() & {"rank", "sub_searches"}:
        raise needs_rerank(f"`{min(legacy)}` is the old form of the `rrf` retriever")
    if not all(isinstance(knn, dict) and "field" in knn for knn in listed(body.get("knn"))):
        raise _bare_query("knn")
    for key in map(str, body):
        if key != key.lower():
            raise PreferenceError(f"the body has the key {key!r}; servers take only lower case")
    # Beside a search, an unknown key may be a newer server's, which is left to judge it.
    unknown = set() if body.keys() & _SEARCHES else body.keys() - _OTHER_KEYS
    if unknown & _TEMPLATE_KEYS:
        raise PreferenceError(
            "this is the body of a search template; render it with `_render/template`, and apply "
            "the preference to the result"
        )
    if unknown:
        raise _bare_query(min(map(str, unknown)))


def check_sort(sort: Any) -> None:
    first = next(iter(listed(sort)), "_score")
    if first != "_score" and not (isinstance(first, dict) and "_score" in first):
        raise PreferenceError(
            "the body sorts by a field, so `prefer` and `avoid` would do nothing; "
            "sort by `_score` first, or use `only` and `without`"
        )


def whole_number(options: Json, key: str, default: int) -> int:
    try:
        return int(options.get(key, default))
    except (TypeError, ValueError, OverflowError):
        raise PreferenceError(f"`{key}` must be a whole number, not {options[key]!r}") from None


def needs_rerank(reason: str) -> PreferenceError:
    return PreferenceError(f"{reason}; send the request as it is, and pass its hits to `rerank`")


def _bare_query(kind: str) -> PreferenceError:
    return PreferenceError(
        f'this is a bare `{kind}` query, or no search request at all; wrap it as {{"query": ...}}'
    )
