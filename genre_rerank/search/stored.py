"""The genre field of a stored document, and the mapping that holds it."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from genre_rerank.errors import GenreRerankError
from genre_rerank.model.result import Result
from genre_rerank.palette import Palette

FIELD = "page_genre"
FORMAT = 1
META_KEY = "genre_rerank"


def score_key(genre: str) -> str:
    """A genre's name made safe for a field path: `news.local` becomes `news%2Elocal`."""
    return re.sub(r"[^\w-]", lambda m: "".join(f"%{byte:02X}" for byte in m[0].encode()), genre)


def checked_field(field: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]*", field):
        raise GenreRerankError(f"a genre field's name is letters, digits, _ and -, not {field!r}")
    return field


def to_stored(result: Result, palette: Palette, model_id: str) -> dict[str, Any]:
    if not result.genres:
        return {"error": result.error, "model": model_id, "format": FORMAT}
    return {
        "label": list(result.genres) if palette.multilabel else result.genre,
        "subgenre": list(result.subgenres) if palette.multilabel else result.subgenre,
        "scores": {score_key(genre): score for genre, score in result.scores.items()},
        "model": model_id,
        "format": FORMAT,
    }


def from_stored(stored: Mapping[str, Any]) -> Result:
    scores = stored.get("scores") or {}
    try:
        _check_format(stored.get("format"), "a stored genre field")
        return Result(
            _names(stored.get("label")),
            {unquote(key): float(score) for key, score in scores.items() if score is not None},
            stored.get("error"),
            subgenres=_names(stored.get("subgenre")),
        )
    except (AttributeError, TypeError, ValueError):
        raise GenreRerankError(f"not a stored genre field: {str(stored)[:200]}") from None


def to_mapping(palette: Palette, field: str, current: Mapping[str, Any]) -> dict[str, Any]:
    """Scores are mapped first: a server that guessed would take a first score of 0 for a `long`.

    A server replaces `_meta` whole, so what the `current` mapping has there is carried over.
    """
    scores = {score_key(genre): {"type": "float"} for genre in palette.names}
    properties = {
        "label": {"type": "keyword"},
        "subgenre": {"type": "keyword"},
        "scores": {"properties": scores},
        "model": {"type": "keyword"},
        "format": {"type": "integer"},
        "error": {"type": "keyword", "ignore_above": 256},
    }
    about = {"format": FORMAT, **palette.to_json()}
    meta = current.get("_meta", {})
    return {
        "_meta": {**meta, META_KEY: {**meta.get(META_KEY, {}), checked_field(field): about}},
        "properties": {field: {"properties": properties}},
    }


def palette_in(mapping: Mapping[str, Any], field: str) -> Palette | None:
    """The palette that an index's mapping records for a genre field, if any."""
    about = mapping.get("_meta", {}).get(META_KEY, {}).get(field)
    if about is None:
        return None
    _check_format(about["format"], "the index's genre field")
    return Palette.from_json(about)


def _names(value: Any) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value or ())


def _check_format(version: int | None, what: str) -> None:
    if version and version > FORMAT:
        raise GenreRerankError(
            f"{what} has format {version}, and this release reads {FORMAT}; upgrade genre-rerank"
        )
