"""The genre field as flat metadata, which any vector store can hold and filter on.

Stores disagree on nested objects, lists, nulls and punctuation in keys, so there are none.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from genre_rerank.errors import GenreRerankError
from genre_rerank.model.result import Result
from genre_rerank.search.stored import FIELD

FLAT_FORMAT = 1
_PARTS = ("label", "subgenre", "labels", "subgenres", "error", "model", "format")
_SEPARATOR = "|"
_UNSAFE = re.compile(r"[^A-Za-z0-9_]|_(?=x)")
_ESCAPED = re.compile(r"_x([0-9A-F]+)_")


def to_flat(result: Result, model_id: str, field: str = FIELD) -> dict[str, str | float]:
    """`page_genre_label`, `page_genre_score_forum` and so on. An empty part is left out."""
    texts = {
        "label": result.genre,
        "subgenre": result.subgenre,
        "labels": _SEPARATOR.join(result.genres) if len(result.genres) > 1 else None,
        "subgenres": _SEPARATOR.join(result.subgenres) if len(result.subgenres) > 1 else None,
        "error": result.error,
        "model": model_id,
    }
    parts: dict[str, str | float] = {part: text for part, text in texts.items() if text}
    parts |= {f"score_{_escaped(genre)}": score for genre, score in result.scores.items()}
    parts["format"] = FLAT_FORMAT
    return {f"{field}_{part}": value for part, value in parts.items()}


def from_flat(metadata: Mapping[str, Any], field: str = FIELD) -> Result | None:
    """The result that `to_flat` wrote among other metadata, if there is one."""
    label, error = metadata.get(f"{field}_label"), metadata.get(f"{field}_error")
    if not (label or error):
        return None
    try:
        version = int(metadata.get(f"{field}_format") or FLAT_FORMAT)
        # A store with a fixed schema gives null for a score that was never written.
        scores = {
            genre: float(score)
            for key, genre in _score_keys(tuple(metadata), field).items()
            if (score := metadata[key]) is not None
        }
    except (TypeError, ValueError) as fault:
        raise GenreRerankError(f"the {field}_* metadata is damaged: {fault}") from None
    if version > FLAT_FORMAT:
        raise GenreRerankError(
            f"the {field}_* metadata has format {version}, and this release reads {FLAT_FORMAT}; "
            "upgrade genre-rerank"
        )
    genres = _names(metadata.get(f"{field}_labels"), label)
    subgenres = _names(metadata.get(f"{field}_subgenres"), metadata.get(f"{field}_subgenre"))
    return Result(genres, scores, error or None, subgenres=subgenres)


def flat_keys(metadata: Mapping[str, Any], field: str = FIELD) -> list[str]:
    """The keys that `to_flat` wrote among other metadata."""
    parts = [key for part in _PARTS if (key := f"{field}_{part}") in metadata]
    return [*parts, *_score_keys(tuple(metadata), field)]


@lru_cache(maxsize=256)  # the hits of one store have the same few sets of keys
def _score_keys(keys: tuple[Any, ...], field: str) -> dict[str, str]:
    prefix = f"{field}_score_"
    ours = (key for key in keys if isinstance(key, str) and key.startswith(prefix))
    return {key: _unescaped(key.removeprefix(prefix)) for key in ours}


def _names(several: str | None, first: str | None) -> tuple[str, ...]:
    if several:
        return tuple(several.split(_SEPARATOR))
    return (first,) if first else ()


def _escaped(genre: str) -> str:
    """`Q&A` becomes `Q_x26_A`."""
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):X}_", genre)


def _unescaped(key: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), key)
