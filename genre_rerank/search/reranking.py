"""Applies a preference to hits that some engine has already returned."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.errors import PreferenceError
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.palette import Palette
from genre_rerank.search.fields import Fields, lookup
from genre_rerank.search.preference import Classifies, Preference
from genre_rerank.search.stored import from_stored, score_key

# Where Elasticsearch, Qdrant and most vector stores keep a hit's document.
_DOCUMENT_KEYS = ("_source", "payload", "metadata")
_LOWEST_SHIFTED = 0.1


def rerank(
    hits: Iterable[Mapping[str, Any]], wish: Preference, classify: Classifies | bool, fields: Fields
) -> list[dict[str, Any]]:
    if isinstance(hits, Mapping):
        raise PreferenceError('rerank takes a list of hits, such as response["hits"]["hits"]')
    hits = list(hits)
    results = _genres([_document(hit) for hit in hits], wish, classify, fields)
    if wish.genres and hits and classify and not any(r.scores or r.error for r in results):
        raise PreferenceError(
            f"no hit has the field {wish.field!r} or any text to classify; return one of them with "
            "the hits, or pass classify=False"
        )
    if scored := next((result for result in results if len(result.scores) > 1), None):
        wish = wish.checked(Palette(tuple(scored.scores)))
    columns = {
        genre: np.array([result.scores.get(genre, 0.0) for result in results])
        for genre in (*wish.prefer, *wish.avoid)
    }
    keys = ["_score" if "_score" in hit or "_source" in hit else "score" for hit in hits]
    scores = _topical([hit.get(key) for hit, key in zip(hits, keys, strict=True)])
    scores = scores * wish.factor(columns)
    order, values = np.argsort(-scores, kind="stable").tolist(), scores.tolist()
    return [{**hits[i], keys[i]: values[i]} for i in order if wish.admits(results[i].genres)]


def _document(hit: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in _DOCUMENT_KEYS:
        if isinstance(inner := hit.get(key), dict):
            return inner if key == "_source" else {**hit, **inner}
    return hit


def _topical(scores: list[float | None]) -> Floats:
    """Scores that can be multiplied: none negative, not all zero, and in the same order."""
    if None in scores:
        return 1 / (60.0 + np.arange(1, len(scores) + 1))  # only ranks are known: fuse by rank
    try:
        values = np.array(scores, float)
    except (TypeError, ValueError):
        raise PreferenceError("every hit's score must be a number") from None
    if not np.isfinite(values).all():
        raise PreferenceError("a hit's score is NaN or infinite")
    if not len(values) or (values.min() >= 0 and values.any()):
        return values
    below_best = (values.max() - values) / (np.ptp(values) or 1.0)
    return np.asarray(1 - (1 - _LOWEST_SHIFTED) * below_best)


def _genres(
    documents: list[Mapping[str, Any]],
    wish: Preference,
    classify: Classifies | bool,
    fields: Fields,
) -> list[Result]:
    results = [_stored(document, wish.field) for document in documents]
    due = [i for i, result in enumerate(results) if not result and fields.has_content(documents[i])]
    if due and classify:
        model = _bundled() if classify is True else classify
        _require_genres(model, wish.genres.union(*(each.scores for each in results if each)))
        for i, result in zip(
            due, model.classify(fields.page(documents[i]) for i in due), strict=True
        ):
            results[i] = result
    return [result or Result() for result in results]


def _stored(document: Mapping[str, Any], field: str) -> Result | None:
    if isinstance(value := lookup(document, field), dict):
        return from_stored(value)
    if "genre" in document and isinstance(scores := document.get("scores"), dict):
        # A hit of our own `search --json`.
        labels = document.get("genres") or document["genre"]
        keyed = {score_key(genre): score for genre, score in scores.items()}
        return from_stored({"label": labels, "scores": keyed})
    return None


def _require_genres(model: Classifies, genres: set[str]) -> None:
    try:
        for genre in genres:
            model.palette.resolve(genre)
    except PreferenceError as error:
        raise PreferenceError(
            f"cannot classify the hits that have no stored genre: {error}. "
            "For another palette pass classify=your_model, or classify=False"
        ) from None


@cache
def _bundled() -> GenreModel:
    return GenreModel.load()
