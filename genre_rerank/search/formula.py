"""A preference as a frozen value, and the one definition of how it changes a score."""

import math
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
SATURATION = 0.8
_LEAST_FLOOR = 1e-3  # at 0, topical relevance could no longer order the pages held down
_DROP_TO_FLOOR = 1000.0  # a probability this many times below saturation costs the whole strength
_LEAST_CURVED = 0.1  # below this strength, the steepness would overflow a server's floats
_LEAST_WEIGHT = 0.2  # so that a preferred genre, however light, beats those that are not


@dataclass(frozen=True, init=False)
class Formula:
    """What a preference says, and the factor by which it multiplies a topical score.

        share  = max over preferred g of (0.2 + 0.8 * weight_g) * min(1, P_g / saturation)
        prefer = max(floor, log(1 + steepness * share) / log(1 + steepness))
        avoid  = min over avoided g of floor / max(floor, P_g)
        factor = prefer * avoid

    The floor is `1 - strength`, and the steepness is such that each tenfold drop in probability
    costs a third of the strength. Weights are scaled so that the largest is 1.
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

    @property
    def steepness(self) -> float:
        return math.pow(_DROP_TO_FLOOR, 1 / max(self.strength, _LEAST_CURVED))

    @property
    def full_shares(self) -> dict[str, float]:
        """The share of a page that surely has each preferred genre."""
        return {genre: 1 - (1 - _LEAST_WEIGHT) * (1 - w) for genre, w in self.prefer.items()}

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
        share: Any = 0.0 if self.prefer else 1.0
        for genre, full in self.full_shares.items():
            saturated = np.minimum(1, scores.get(genre, 0.0) / self.saturation)
            share = np.maximum(share, full * saturated)
        prefer = np.maximum(self.floor, np.log1p(self.steepness * share) / np.log1p(self.steepness))
        avoid: Any = 1.0
        for genre in self.avoid:
            avoid = np.minimum(avoid, self.floor / np.maximum(self.floor, scores.get(genre, 0.0)))
        return np.asarray(prefer * avoid)

    def bounds(self, least: float) -> tuple[dict[str, float], dict[str, float]]:
        """The probabilities that a page needs for a factor over `least`, with room for rounding.

        It must reach any one of the first, if there are some, and stay within all of the second.
        """
        least *= 1 - 1e-6
        share = math.expm1(least * math.log1p(self.steepness)) / self.steepness
        lowest = {genre: share / full * self.saturation for genre, full in self.full_shares.items()}
        highest = dict.fromkeys(self.avoid, self.floor / least)
        return (lowest if least >= self.floor else {}), highest

    def admits(self, labels: Sequence[str]) -> bool:
        """Whether a page with these genres and subgenres passes `only` and `without`."""
        wanted = not self.only or any(label in self.only for label in labels)
        return wanted and not any(label in self.without for label in labels)


def _names(genres: Iterable[str]) -> tuple[str, ...]:
    return (genres,) if isinstance(genres, str) else tuple(dict.fromkeys(genres))
