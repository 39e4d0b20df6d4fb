"""A preference as a frozen value, and the one definition of how it changes a score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.errors import PreferenceError
from genre_rerank.palette import Palette
from genre_rerank.search.stored import FIELD
from genre_rerank.search.weights import Weights, number

STRENGTH = 0.8
SATURATION = 0.2
_LEAST_FLOOR = 1e-3  # at 0, topical relevance could no longer order the pages held down


@dataclass(frozen=True, init=False)
class Formula:
    """`prefer` lifts genres and `avoid` lowers them; `only` and `without` filter on the labels.

        prefer = max(floor, max over preferred g of weight_g * min(1, P_g / saturation))
        avoid  = min over avoided g of floor / max(floor, P_g)
        score  = topical * prefer * avoid

    The floor is `1 - strength`. Weights are scaled so that the largest is 1.
    """

    prefer: Mapping[str, float]
    avoid: tuple[str, ...]
    only: tuple[str, ...]
    without: tuple[str, ...]
    strength: float
    saturation: float
    field: str

    def __init__(
        self,
        prefer: Mapping[str, float] | Iterable[str] = (),
        avoid: Iterable[str] = (),
        only: Iterable[str] = (),
        without: Iterable[str] = (),
        *,
        strength: float = STRENGTH,
        saturation: float = SATURATION,
        field: str = FIELD,
    ) -> None:
        weights = prefer if isinstance(prefer, Mapping) else dict.fromkeys(_names(prefer), 1.0)
        vars(self).update(
            prefer=Weights.scaled(weights),
            avoid=_names(avoid),
            only=_names(only),
            without=_names(without),
            strength=number(strength, "strength"),
            saturation=number(saturation, "saturation"),
            field=field,
        )
        if not 0 <= self.strength <= 1:
            raise PreferenceError(f"strength must be from 0 to 1, not {strength}")
        if not 0 < self.saturation <= 1:
            raise PreferenceError(f"saturation must be above 0 and at most 1, not {saturation}")
        if both := {*self.prefer, *self.only} & {*self.avoid, *self.without}:
            raise PreferenceError(f"the genre {min(both)!r} is both wanted and unwanted")

    @property
    def genres(self) -> set[str]:
        return {*self.prefer, *self.avoid, *self.only, *self.without}

    @property
    def weighs(self) -> bool:
        return bool(self.prefer or self.avoid)

    @property
    def filters(self) -> bool:
        return bool(self.only or self.without)

    @property
    def floor(self) -> float:
        return max(_LEAST_FLOOR, round(1 - self.strength, 12))

    def to_json(self) -> dict[str, Any]:
        """Plain values, which the constructor takes back as keyword arguments."""
        filters = {role: list(getattr(self, role)) for role in ("avoid", "only", "without")}
        return asdict(self) | {"prefer": dict(self.prefer)} | filters

    def replace(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def checked(self, palette: Palette) -> Self:
        """This preference in the palette's spelling. A genre that is not there is an error."""
        lightest_first = sorted(self.prefer, key=self.prefer.__getitem__)
        heaviest = {palette.resolve(genre): self.prefer[genre] for genre in lightest_first}
        return self.replace(
            prefer={genre: heaviest[genre] for genre in map(palette.resolve, self.prefer)},
            avoid=map(palette.resolve, self.avoid),
            only=map(palette.resolve, self.only),
            without=map(palette.resolve, self.without),
        )

    def factor(self, scores: Mapping[str, Any]) -> Floats:
        """What a topical score is multiplied by. Takes numbers or arrays; a missing score is 0."""
        prefer: Any = self.floor if self.prefer else 1.0
        for genre, weight in self.prefer.items():
            saturated = np.minimum(1, scores.get(genre, 0.0) / self.saturation)
            prefer = np.maximum(prefer, weight * saturated)
        avoid: Any = 1.0
        for genre in self.avoid:
            avoid = np.minimum(avoid, self.floor / np.maximum(self.floor, scores.get(genre, 0.0)))
        return np.asarray(prefer * avoid)

    def bounds(self, least: float) -> tuple[dict[str, float], dict[str, float]]:
        """The probabilities that a page needs for a factor over `least`, with room for rounding.

        It must reach any one of the first, if there are some, and stay within all of the second.
        """
        least *= 1 - 1e-6
        lowest = {genre: least * self.saturation / w for genre, w in self.prefer.items()}
        return (lowest if least >= self.floor else {}), dict.fromkeys(
            self.avoid, self.floor / least
        )

    def admits(self, labels: Sequence[str]) -> bool:
        """Whether a page with these genres and subgenres passes `only` and `without`."""
        wanted = not self.only or any(label in self.only for label in labels)
        return wanted and not any(label in self.without for label in labels)


def _names(genres: Iterable[str]) -> tuple[str, ...]:
    return (genres,) if isinstance(genres, str) else tuple(dict.fromkeys(genres))
