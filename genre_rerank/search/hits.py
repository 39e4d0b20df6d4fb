"""Hits as engines, clients and frameworks return them, read for reranking."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from genre_rerank.errors import PreferenceError
from genre_rerank.model.result import Result
from genre_rerank.pages.page import Page
from genre_rerank.search.chunks import group_chunks, join_chunks
from genre_rerank.search.fields import Fields, lookup
from genre_rerank.search.flat import from_flat
from genre_rerank.search.stored import from_stored, score_key

# Where Qdrant, Haystack and most vector stores keep the rest of a hit's document.
_METADATA_KEYS = ("payload", "metadata", "meta")


class ReadHit(NamedTuple):
    score: float | None
    document: Mapping[str, Any]
    rescored: Callable[[float], Any]
    """Gives a copy of the hit, of its own type, with another score."""


def read_hits(hits: Any) -> list[ReadHit]:
    """From a list of hits, or from a server's whole response."""
    response = getattr(hits, "body", hits)  # Elasticsearch's client wraps it
    if isinstance(response, Mapping):
        hits = lookup(response, "hits.hits")
    if not isinstance(hits, Iterable) or isinstance(hits, str | bytes):
        raise PreferenceError("rerank takes a list of hits, or a search response that has them")
    return [_read(hit) for hit in hits]


def genres_of(hits: Sequence[ReadHit], field: str, fields: Fields) -> list[Result | Page]:
    """Each hit's stored result, or else its page to classify, or else an empty result.

    Hits that are chunks of one page get the same `Page`.
    """
    stored = [_stored_result(hit.document, field) for hit in hits]
    genres: list[Result | Page] = [result or Result() for result in stored]
    chunks = [
        (position, fields.content(hit.document))
        for position, hit in enumerate(hits)
        if stored[position] is None and fields.has_content(hit.document)
    ]
    for numbers in group_chunks(content.page_key for _, content in chunks):
        positions, contents = zip(*(chunks[number] for number in numbers), strict=True)
        page = join_chunks(contents)
        for position in positions:
            genres[position] = page
    return genres


def _stored_result(document: Mapping[str, Any], field: str) -> Result | None:
    if isinstance(stored := lookup(document, field), Mapping):
        return from_stored(stored)
    if flat := from_flat(document, field):
        return flat
    if "genre" in document and isinstance(scores := document.get("scores"), Mapping):
        return from_stored(  # a hit of our own `search`
            {
                "label": document.get("genres") or document["genre"],
                "subgenre": document.get("subgenres") or document.get("subgenre"),
                "scores": {score_key(genre): score for genre, score in scores.items()},
            }
        )
    return None


def _read(hit: Any) -> ReadHit:
    if isinstance(hit, Mapping):
        return _read_dict(hit)
    if hasattr(hit, "_d_"):  # the DSL of either client keeps a dict behind its attributes
        return _read_dsl(hit) if hasattr(hit, "meta") else _read_dict(hit.to_dict())
    if hasattr(hit, "score") or hasattr(hit, "metadata"):
        return _read_object(hit)
    raise PreferenceError(
        f"a hit is a dict, or an object with a `score` or `metadata`, not a {type(hit).__name__}"
    )


def _read_dict(hit: Mapping[str, Any]) -> ReadHit:
    key = "_score" if "_score" in hit or "_source" in hit else "score"
    source = hit.get("_source")
    document = _with_metadata(source if isinstance(source, Mapping) else hit)
    return ReadHit(hit.get(key), document, lambda score: {**hit, key: score})


def _read_dsl(hit: Any) -> ReadHit:
    def rescored(score: float) -> Any:
        twin = copy.deepcopy(hit)
        twin.meta.score = score
        return twin

    return ReadHit(getattr(hit.meta, "score", None), _with_metadata(hit.to_dict()), rescored)


def _read_object(hit: Any) -> ReadHit:
    holder = getattr(hit, "node", hit)  # LlamaIndex keeps the document beside the score
    document = _with_metadata(_attributes(holder))
    return ReadHit(getattr(hit, "score", None), document, partial(_rescored_object, hit))


def _attributes(holder: Any) -> Mapping[str, Any]:
    if hasattr(holder, "__dict__"):
        return dict(vars(holder))
    names = getattr(holder, "_fields", None) or holder.__slots__  # a named tuple has `_fields`
    return {name: getattr(holder, name, None) for name in names}


def _rescored_object(hit: Any, score: float) -> Any:
    if not hasattr(hit, "score"):
        return copy.copy(hit)
    if hasattr(hit, "_replace"):
        return hit._replace(score=score)
    twin = copy.copy(hit)
    object.__setattr__(twin, "score", score)  # it may be frozen
    return twin


def _with_metadata(hit: Mapping[str, Any]) -> Mapping[str, Any]:
    inner = (hit[key] for key in _METADATA_KEYS if isinstance(hit.get(key), Mapping))
    return {**next(inner, {}), **hit}
