"""A label that someone sets by hand is pinned: it outlives new text and new models."""

from collections.abc import Sequence
from numbers import Number

from genre_rerank import Palette, Result, from_stored
from genre_rerank_tools.engines.server.connection import Json

_ROUNDING = 1e-4


def result_in(stored: Json) -> Result:
    """A keyword field takes a number too, so a label that was set by hand may be one."""
    labels = {key: stored.get(key) for key in ("label", "subgenre")}
    spelt = {key: str(value) for key, value in labels.items() if isinstance(value, Number)}
    return from_stored(stored | spelt)


def edited_name(stored: Json, palette: Palette) -> str | None:
    """The genre or subgenre that was set by hand since the document was last scored.

    A model's label has the top score, and its subgenre the top score within that family.
    """
    result = result_in(stored)
    if len(result.genres) > 1:
        return None
    if result.genre and not _leads(result.genre, list(result.scores), result):
        is_member = result.subgenre in palette.subgenres(result.genre)
        return result.subgenre if is_member else result.genre
    if result.subgenre and _is_out_of_place(result.subgenre, result, palette):
        return result.subgenre
    return None


def pinned_name(chunks: Sequence[Json], palette: Palette) -> str | None:
    """The name that was set by hand in the genre field of any chunk of a page. A new one wins."""
    edited = [edited_name(stored, palette) for stored in chunks]
    pinned = [result_in(stored) for stored in chunks if stored.get("pinned")]
    names = edited + [result.subgenre or result.genre for result in pinned]
    return next(filter(None, names), None)


def certainly(name: str, palette: Palette) -> Result:
    """The result that a pinned name stands for. Raises if the palette has no such name."""
    name = palette.resolve(name)
    genre = palette.genre_of(name)
    scores = {each: float(each in (name, genre)) for each in palette.names}
    return Result((genre,), scores, subgenres=(name,) if name != genre else ())


def _is_out_of_place(subgenre: str, result: Result, palette: Palette) -> bool:
    family = palette.genre_of(subgenre)
    members = palette.subgenres(family)
    together = sum(result.scores.get(member, 0) for member in members)
    if subgenre not in members or together > result.scores.get(family, 0) + _ROUNDING:
        return False  # it was scored by a model with other families
    return family != result.genre or not _leads(subgenre, members, result)


def _leads(name: str, rivals: Sequence[str], result: Result) -> bool:
    score = result.scores.get(name, 0)
    return score > 0 and all(score >= result.scores.get(rival, 0) for rival in rivals)
