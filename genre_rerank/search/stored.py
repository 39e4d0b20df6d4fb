"""The genre field of a stored document, and the mapping that holds it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from genre_rerank.errors import GenreRerankError
from genre_rerank.model.result import Result
from genre_rerank.palette import Palette

FIELD = "page_genre"
FORMAT = 2
MAX_ERROR = 256
META_KEY = "genre_rerank"
_PROPERTIES: dict[str, dict[str, Any]] = {
    "label": {"type": "keyword"},
    "subgenre": {"type": "keyword"},
    "error": {"type": "keyword"},
    "failed": {"type": "boolean"},
    "pinned": {"type": "boolean"},
    "inputs": {"type": "keyword", "index": False},
    "model": {"type": "keyword"},
    "format": {"type": "integer"},
}


@lru_cache(maxsize=4096)
def score_key(genre: str) -> str:
    """A genre's name made safe for a field path: `news.local` becomes `news%2Elocal`."""
    return re.sub(r"[^\w-]", lambda m: "".join(f"%{byte:02X}" for byte in m[0].encode()), genre)


_name_of = lru_cache(1000)(unquote)  # every document has the same keys


def checked_field(field: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]*", field):
        raise GenreRerankError(f"a genre field's name is letters, digits, _ and -, not {field!r}")
    return field


def to_stored(
    result: Result, palette: Palette, model_id: str, inputs: str | None = None
) -> dict[str, Any]:
    """`inputs` is the digest of the content that was classified. It tells when a score is stale."""
    stored: dict[str, Any]
    if result.genres:
        stored = {
            "label": list(result.genres) if palette.multilabel else result.genre,
            "subgenre": list(result.subgenres) if palette.multilabel else result.subgenre,
            "scores": {score_key(genre): score for genre, score in result.scores.items()},
        }
    else:
        stored = {"error": result.error and result.error[:MAX_ERROR]}
    if result.failed:
        stored["failed"] = True
    if inputs:
        stored["inputs"] = inputs
    return stored | {"model": model_id, "format": FORMAT}


def from_stored(stored: Mapping[str, Any]) -> Result:
    scores = stored.get("scores") or {}
    try:
        _check_format(stored.get("format"), "a stored genre field")
        return Result(
            _names(stored.get("label")),
            {_name_of(key): float(score) for key, score in scores.items() if score is not None},
            stored.get("error"),
            failed=bool(stored.get("failed")),
            subgenres=_names(stored.get("subgenre")),
        )
    except (AttributeError, OverflowError, TypeError, ValueError):
        raise GenreRerankError(f"not a stored genre field: {str(stored)[:200]}") from None


def to_mapping(
    palette: Palette, field: str, current: Mapping[str, Any], **notes: Any
) -> dict[str, Any]:
    """Scores are mapped first: a server that guessed would take a first score of 0 for a `long`.

    A server replaces `_meta` whole and cannot change a field's type, so what the `current` mapping
    has of either is carried over. `notes` are recorded beside the palette; an empty one is erased.
    """
    mapped = current.get("properties", {}).get(field, {}).get("properties", {})
    properties = {name: mapped.get(name, kind) for name, kind in _PROPERTIES.items()}
    scores = {score_key(genre): {"type": "float"} for genre in palette.names}
    notes = {name: note for name, note in (notes_in(current, field) | notes).items() if note}
    about = {**notes, **palette.to_json(), "format": FORMAT}
    meta = current.get("_meta", {})
    return {
        "_meta": {**meta, META_KEY: {**meta.get(META_KEY, {}), checked_field(field): about}},
        "properties": {field: {"properties": properties | {"scores": {"properties": scores}}}},
    }


def notes_in(mapping: Mapping[str, Any], field: str) -> dict[str, Any]:
    """All that an index's mapping records of a genre field; empty if it has none."""
    about: dict[str, Any] = mapping.get("_meta", {}).get(META_KEY, {}).get(field, {})
    _check_format(about.get("format"), "the index's genre field")
    return about


def palette_in(mapping: Mapping[str, Any], field: str) -> Palette | None:
    """The palette that an index's mapping records for a genre field, if any."""
    about = notes_in(mapping, field)
    return Palette.from_json(about) if about else None


def _names(value: Any) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value or ())


def _check_format(version: int | None, what: str) -> None:
    if version and version > FORMAT:
        raise GenreRerankError(
            f"{what} has format {version}, and this release reads {FORMAT}; upgrade genre-rerank"
        )
