"""A label that someone sets by hand is pinned: it outlives new text and new models."""

from collections.abc import Sequence

from genre_rerank import Palette, Result, from_stored
from genre_rerank_tools.engines.server.connection import Json


def is_edited(stored: Json) -> bool:
    """A model's label always has the top score, so any other was set by hand."""
    if not isinstance(label := stored.get("label"), str):
        return False
    scores = from_stored(stored).scores
    return scores.get(label, 0) < max(scores.values(), default=1)


def pinned_label(chunks: Sequence[Json]) -> str | None:
    """The name that was set by hand in the stored field of any chunk of a page; the latest wins."""
    edited = [stored["label"] for stored in chunks if is_edited(stored)]
    pinned = [each.get("subgenre") or each.get("label") for each in chunks if each.get("pinned")]
    return next((name for name in edited + pinned if isinstance(name, str)), None)


def certainly(name: str, palette: Palette) -> Result:
    """The result that a pinned label stands for. Raises if the palette has no such name."""
    name = palette.resolve(name)
    genre = palette.genre_of(name)
    scores = {each: float(each in (name, genre)) for each in palette.names}
    return Result((genre,), scores, subgenres=(name,) if name != genre else ())
