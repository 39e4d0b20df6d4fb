"""The searcher's own words in an Elasticsearch or OpenSearch request body."""

import re
from collections.abc import Iterator
from typing import Any

_KEYED_BY_FIELD = {"match", "match_phrase", "match_phrase_prefix", "match_bool_prefix"}
_TEXT_KEYS = {"query", "query_text", "model_text", "inference_text"}
_NOT_TYPED = {"filter", "must_not", "negative", "functions"}  # the program wrote these
_OPERATOR = re.compile(r"[:+|&^~()]|\b(?:AND|OR|NOT)\b")


def query_words(body: Any) -> str:
    """The text of the first clause that scores by words or by their embedding; else empty."""
    if not isinstance(body, dict):
        return ""
    return next(_texts([body.get(key) for key in ("query", "retriever", "knn")]), "")


def searching_for(body: Any, topic: str) -> Any:
    """A copy of the body with `topic` wherever it had the searcher's words.

    A word that only asked for a genre, as "forum" does, would pull in pages that mention it.
    """
    words = query_words(body)
    if not (words and topic):
        return body
    # In a query string, `kettle AND` is a syntax error.
    untouched = _NOT_TYPED | ({"query_string"} if _OPERATOR.search(words) else set())

    def replaced(value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key: each if key in untouched else replaced(each) for key, each in value.items()
            }
        if isinstance(value, list):
            return [replaced(each) for each in value]
        return topic if value == words else value

    return replaced(body)


def _texts(clause: Any) -> Iterator[str]:
    if isinstance(clause, list):
        for each in clause:
            yield from _texts(each)
    elif isinstance(clause, dict):
        for key, value in clause.items():
            if key in _TEXT_KEYS and isinstance(value, str):
                yield value
            elif key in _KEYED_BY_FIELD and isinstance(value, dict):
                yield from _texts([{"query": sought} for sought in value.values()])
            elif key not in _NOT_TYPED:
                yield from _texts(value)
