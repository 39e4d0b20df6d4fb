"""What a model tells apart: its palette's finest names, and perhaps `none`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genre_rerank.arrays import Floats, Mask
from genre_rerank.errors import NoGenre
from genre_rerank.model.result import Result
from genre_rerank.palette import Palette

NONE = "none"
A_WALL = "a login, an error page or another wall"


@dataclass(frozen=True)
class Classes:
    """A class that is named after a family holds those of its pages that have no subgenre."""

    names: tuple[str, ...]
    palette: Palette

    @classmethod
    def of(cls, genres: Mapping[str, str], multilabel: bool = False) -> "Classes":
        """From each class's genre, which is the class itself unless it is a subgenre."""
        names = tuple(sorted(genres))
        top = tuple(sorted(set(genres.values()) - {NONE}))
        members = {g: tuple(n for n in names if genres[n] == g != n) for g in top}
        families = {genre: subgenres for genre, subgenres in members.items() if subgenres}
        return cls(names, Palette(top, multilabel, families))

    @cached_property
    def none(self) -> int | None:
        """The place of the class that means no genre. To a 0.1.0 model, `none` is a genre."""
        is_wall = NONE in self.names and NONE not in self.palette.names
        return self.names.index(NONE) if is_wall else None

    def under(self, name: str) -> Mask:
        """The classes that a genre or a subgenre stands for."""
        return np.array([name in (each, self.palette.genre_of(each)) for each in self.names])

    def results(self, probabilities: Floats) -> list[Result]:
        """From pages by classes."""
        scores = probabilities @ self._membership
        is_wall = np.zeros(len(scores), bool)
        if self.none is not None:
            is_wall = probabilities[:, self.none] > 0.5
            if not self.palette.multilabel:  # a page that is no wall is one of the rest
                scores /= np.maximum(1 - probabilities[:, [self.none]], 0.5)
        rounded = np.minimum(scores, 1).round(6).tolist()
        return [
            Result.of_error(NoGenre(A_WALL)) if wall else self._result(row)
            for row, wall in zip(rounded, is_wall.tolist(), strict=True)
        ]

    def _result(self, row: Iterable[float]) -> Result:
        palette = self.palette
        scores = dict(zip(palette.names, row, strict=True))
        best, *others = sorted(palette.genres, key=scores.__getitem__, reverse=True)
        genres = (best, *(g for g in others if scores[g] >= 0.5)) if palette.multilabel else (best,)
        subgenres = (self._subgenre(genre, scores) for genre in genres if genre in palette.families)
        return Result(genres, scores, subgenres=tuple(filter(None, subgenres)))

    def _subgenre(self, family: str, scores: dict[str, float]) -> str | None:
        members = self.palette.subgenres(family)
        best = max(members, key=scores.__getitem__)
        of_no_subgenre = scores[family] - sum(scores[member] for member in members)
        return best if scores[best] >= of_no_subgenre else None

    @cached_property
    def _membership(self) -> Floats:
        return np.array([self.under(name) for name in self.palette.names], float).T
