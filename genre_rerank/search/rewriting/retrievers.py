"""A preference applied to a tree of Elasticsearch's retrievers."""

from typing import Any

from genre_rerank.errors import PreferenceError
from genre_rerank.search.formula import Formula
from genre_rerank.search.rewriting.clauses import Json, factor_rescore, filter_clause, listed
from genre_rerank.search.rewriting.queries import add_filter, rewrite_query
from genre_rerank.search.rewriting.refusals import needs_rerank, whole_number

_FUSIONS = {"rrf", "linear"}
_KEEP_THEIR_CHILDRENS_ORDER = {*_FUSIONS, "rule", "pinned"}


def rewrite_retriever(retriever: Any, preference: Formula, depth: int) -> None:
    """Rewrite the leaves, so that each list is ranked and filtered before any fusion.

    `depth` is how many hits the retriever's parent takes from it.
    """
    kind, options = _kind_and_options(retriever)
    children = _children(options)
    if kind == "standard":
        rewrite_query(options, preference)
    elif kind == "knn" and preference.weighs:
        rescore = factor_rescore(preference, max(depth, whole_number(options, "k", 0)))
        retriever["rescorer"] = {"retriever": {"knn": retriever.pop("knn")}, "rescore": rescore}
    elif preference.weighs and not (children and kind in _KEEP_THEIR_CHILDRENS_ORDER):
        raise needs_rerank(f"this `{kind}` retriever makes scores of its own")
    if preference.filters and not (children and kind in _FUSIONS):
        add_filter(options, filter_clause(preference))
    for child in children:
        rewrite_retriever(child, preference, whole_number(options, "rank_window_size", depth))


def _kind_and_options(retriever: Any) -> tuple[str, Json]:
    match [*retriever.items()] if isinstance(retriever, dict) else None:
        case [(kind, dict(options))]:
            return kind, options
    raise PreferenceError('a retriever is an object such as {"standard": {"query": ...}}')


def _children(options: Json) -> list[Any]:
    """A fused retriever stands by itself, or under `retriever` beside its weight."""
    entries = listed(options.get("retrievers") or options.get("retriever"))
    return [each.get("retriever", each) if isinstance(each, dict) else each for each in entries]
