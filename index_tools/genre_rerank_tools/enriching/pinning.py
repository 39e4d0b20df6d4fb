"""A label that someone sets by hand is pinned: it outlives new text and new models."""

from collections.abc import Sequence
from urllib.parse import unquote

from genre_rerank import Palette, Result, from_stored
from genre_rerank_tools.engines.server.connection import Json


def is_edited(stored: Json) -> bool:
    """A model's label always has the top score, so any other was set by hand."""
    if not isinstance(label := stored.get("label"), str):
        return False
    scores = stored.get("scores") or {}
    top = max(filter(None, scores.values()), default=None)
    return top is None or label not in [unquote(key) for key in scores if scores[key] == top]


def pinned_label(chunks: Sequence[Json], palette: Palette) -> str | None:
    """The name that was set by hand in the genre field of any chunk of a page. A new one wins."""
    edited = [_edited_name(stored, palette) for stored in chunks]
    pinned = [each.get("subgenre") or each.get("label") for each in chunks if each.get("pinned")]
    return next((name for name in edited + pinned if isinstance(name, str)), None)


def certainly(name: str, palette: Palette) -> Result:
    """The result that a pinned label stands for. Raises if the palette has no such name."""
    name = palette.resolve(name)
    genre = palette.genre_of(name)
    scores = {each: float(each in (name, genre)) for each in palette.names}
    return Result((genre,), scores, subgenres=(name,) if name != genre else ())


def _edited_name(stored: Json, palette: Palette) -> str | None:
    """Likewise, a model's subgenre has the top score within its family."""
    if not isinstance(label := stored.get("label"), str):
        return None
    family = palette.subgenres(label)
    subgenre: str | None = stored["subgenre"] if stored.get("subgenre") in family else None
    if is_edited(stored):
        return subgenre or label
    if subgenre:
        scores = from_stored(stored).scores
        if any(scores.get(member, 0) > scores.get(subgenre, 0) for member in family):
            return subgenre
    return None
