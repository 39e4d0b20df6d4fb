"""A labelled page, and the classes that a set of them defines."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from genre_rerank.errors import ModelError
from genre_rerank.model.classes import NONE, Classes
from genre_rerank.pages.page import Page

Names: TypeAlias = str | Sequence[str]


@dataclass(frozen=True)
class Example:
    """A page with its genre, or its genres. `site` defaults to the URL's registered domain."""

    page: Page
    genres: Names
    site: str | None = None
    subgenres: Names = ()
    also: Names = ()
    """Other names that fit the page almost as well, and count as right in evaluation."""
    loader: Callable[[], Page] | None = None
    """Gives the page with its content, so that a large corpus need not be held in memory."""

    def __post_init__(self) -> None:
        for field in ("subgenres", "also"):
            object.__setattr__(self, field, _listed(getattr(self, field)))

    def load(self) -> Page:
        """A copy, whose tree is freed once its reader has moved on."""
        return (self.loader() if self.loader else self.page).replace()


def classes_of(examples: Sequence[Example]) -> tuple[Classes, list[tuple[str, ...]]]:
    """The classes, and each page's: its subgenre if it has one, else its genre."""
    pages = [_pairs(example, number) for number, example in enumerate(examples, 1)]
    spelling = _spellings(Counter(name for pairs in pages for pair in pairs for name in pair))
    pages = [[(spelling[genre], spelling[finest]) for genre, finest in pairs] for pairs in pages]
    families: dict[str, str] = {}
    for genre, finest in (pair for pairs in pages for pair in pairs if pair[0] != pair[1]):
        if families.setdefault(finest, genre) != genre:
            raise ModelError(f"{finest!r} is a subgenre of both {families[finest]!r} and {genre!r}")
    if both := families.keys() & families.values():
        raise ModelError(f"{min(both)!r} is a subgenre, and so cannot have subgenres of its own")
    labels = [tuple(sorted({finest for _, finest in pairs})) for pairs in pages]
    genres = {name: families.get(name, name) for names in labels for name in names}
    return Classes.of(genres, any(len(names) > 1 for names in labels)), labels


def _pairs(example: Example, number: int) -> list[tuple[str, str]]:
    """Each genre of a page, with the finest name that the page has under it."""
    genres, subgenres = _listed(example.genres), example.subgenres
    if not genres:
        raise ModelError(f"page {number} has no genre")
    if len(genres) == 1 and genres[0].casefold() != NONE:
        named = [subgenre for subgenre in subgenres if subgenre.casefold() != NONE]
        return [(genres[0], finest) for finest in named or genres]
    if subgenres and len(subgenres) != len(genres):
        raise ModelError(
            f"page {number} has several genres, so it needs a subgenre for each or none"
        )
    return list(zip(genres, genres if len(genres) == 1 else subgenres or genres, strict=True))


def _spellings(counts: Counter[str]) -> dict[str, str]:
    """Each name is spelt one way, the commonest: `Forum` and `forum` are the same."""
    commonest = {name.casefold(): name for name in sorted(counts, key=lambda n: (counts[n], n))}
    commonest[NONE] = NONE
    return {name: commonest[name.casefold()] for name in counts}


def _listed(names: Names) -> tuple[str, ...]:
    names = [names] if isinstance(names, str) else names or ()
    return tuple(" ".join(name.split()) for name in names if name.strip())
