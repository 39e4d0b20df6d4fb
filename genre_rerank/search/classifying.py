"""Genres for the hits that came without one, in the same palette as the rest."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Protocol

from genre_rerank.errors import PreferenceError
from genre_rerank.glossary import USUAL
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.pages.page import Page
from genre_rerank.palette import Palette

_FIRST_BUNDLED_GENRES = frozenset(
    {"article", "collection", "documentation", "forum", "listing", "product", "service"}
)


class Classifies(Protocol):
    """A `GenreModel`, or a `Classifier` that runs one in worker processes."""

    @property
    def palette(self) -> Palette: ...
    def classify(self, pages: Iterable[Page]) -> Iterable[Result]: ...


def classified(genres: Sequence[Result | Page], classify: Classifies | bool) -> list[Result]:
    """Each page becomes its result, or an empty one if `classify` is False."""
    pages = list(dict.fromkeys(each for each in genres if isinstance(each, Page)))
    results = dict.fromkeys(pages, Result())
    if pages and classify:
        model = _bundled() if classify is True else classify
        _require_palette(model.palette, [each for each in genres if isinstance(each, Result)])
        results = dict(zip(pages, model.classify(pages), strict=True))
    return [results[each] if isinstance(each, Page) else each for each in genres]


def palette_of(results: Sequence[Result]) -> Palette | None:
    """The genres that a preference may name for these hits, if they show that."""
    names = _scored_names(results)
    if len(names) < 2:  # the request may have asked for the one score that it needs
        return None
    if _FIRST_BUNDLED_GENRES.issubset(names):
        # While such an index grows into today's palette, some queries find old scores alone.
        return Palette(tuple(dict.fromkeys([*names, *USUAL])))
    return Palette(names)


def _require_palette(palette: Palette, stored: Sequence[Result]) -> None:
    if foreign := [name for name in _scored_names(stored) if name not in palette.names]:
        raise PreferenceError(
            "cannot classify the hits that have no stored genre, since the model lacks the "
            f"genre {foreign[0]!r} of the others. For another palette pass "
            "classify=your_model, or classify=False"
        )


def _scored_names(results: Sequence[Result]) -> tuple[str, ...]:
    scores: dict[str, float] = {}
    for result in results:
        scores |= result.scores
    return tuple(scores)


@cache
def _bundled() -> GenreModel:
    return GenreModel.load()
