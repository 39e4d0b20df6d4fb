"""The genres that a searcher wishes for, and the one definition of how they change a score."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.errors import PreferenceError
from genre_rerank.model.result import Result
from genre_rerank.pages.page import Page
from genre_rerank.palette import Palette
from genre_rerank.search.fields import Fields
from genre_rerank.search.stored import FIELD

STRENGTH = 0.8
SATURATION = 0.2
_LEAST_FLOOR = 1e-3  # at 0, topical relevance could no longer order the pages held down
_GENRE_TERM = re.compile(r'(?<!\S)(-?)genre:(?:"([^"]+)"|(\S+))', re.I)


class Classifies(Protocol):
    """A `GenreModel`, or a `Classifier` that runs one in worker processes."""

    @property
    def palette(self) -> Palette: ...
    def classify(self, pages: Iterable[Page]) -> Iterable[Result]: ...


class Preference:
    """`prefer` lifts genres and `avoid` lowers them; `only` and `without` filter on the label.

        prefer = max(floor, max over preferred g of weight_g * min(1, P_g / saturation))
        avoid  = min over avoided g of floor / max(floor, P_g)
        score  = topical * prefer * avoid

    The floor is `1 - strength`. Weights are scaled so that the largest is 1.
    """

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
        for genre, weight in weights.items():
            if not (isinstance(weight, int | float) and 0 < weight < math.inf):
                raise PreferenceError(f"the weight of {genre!r} must be above 0, not {weight!r}")
        if not 0 <= strength <= 1:
            raise PreferenceError(f"strength must be from 0 to 1, not {strength}")
        if not 0 < saturation <= 1:
            raise PreferenceError(f"saturation must be above 0 and at most 1, not {saturation}")
        self.prefer = {genre: weight / max(weights.values()) for genre, weight in weights.items()}
        self.avoid, self.only, self.without = _names(avoid), _names(only), _names(without)
        self.strength, self.saturation, self.field = strength, saturation, field
        self.floor = max(_LEAST_FLOOR, round(1 - strength, 12))
        if both := {*self.prefer, *self.only} & {*self.avoid, *self.without}:
            raise PreferenceError(f"the genre {min(both)!r} is both wanted and unwanted")

    def __repr__(self) -> str:
        arguments = ", ".join(f"{key}={value!r}" for key, value in self._arguments().items())
        return f"Preference({arguments})"

    @staticmethod
    def weights(terms: Iterable[str]) -> dict[str, float]:
        """Read `prefer` as it is typed: `forum`, or `forum=2`."""
        weights = {}
        for term in terms:
            genre, weight = term.rsplit("=", 1) if "=" in term else (term, "1")
            try:
                weights[genre] = float(weight)
            except ValueError:
                raise PreferenceError(f"the weight in {term!r} is not a number") from None
        return weights

    @property
    def genres(self) -> set[str]:
        return {*self.prefer, *self.avoid, *self.only, *self.without}

    def replace(self, **changes: Any) -> "Preference":
        return Preference(**self._arguments() | changes)

    def checked(self, palette: Palette) -> "Preference":
        """This wish in the palette's spelling. Raises if it names a genre that is not there."""
        return self.replace(
            prefer={palette.resolve(genre): weight for genre, weight in self.prefer.items()},
            avoid=map(palette.resolve, self.avoid),
            only=map(palette.resolve, self.only),
            without=map(palette.resolve, self.without),
        )

    def with_query(self, query: str) -> tuple[str, "Preference"]:
        """Move a query's `genre:forum` into `only` and its `-genre:product` into `without`."""
        only, without = list(self.only), list(self.without)
        for minus, quoted, bare in _GENRE_TERM.findall(query):
            (without if minus else only).append(quoted or bare)
        topic = " ".join(_GENRE_TERM.sub(" ", query).split())
        return topic, self.replace(only=only, without=without)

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

    def admits(self, labels: Sequence[str]) -> bool:
        """Whether a page with these labels passes `only` and `without`."""
        wanted = not self.only or any(label in self.only for label in labels)
        return wanted and not any(label in self.without for label in labels)

    def apply(self, body: Mapping[str, Any]) -> dict[str, Any]:
        """Rewrite an Elasticsearch or OpenSearch request body to rank by this wish too."""
        from genre_rerank.search.rewriting import rewrite

        return rewrite(body, self)

    def rerank(
        self,
        hits: Iterable[Mapping[str, Any]],
        classify: Classifies | bool = True,
        fields: Fields | None = None,
    ) -> list[dict[str, Any]]:
        """Filter and reorder hits from any engine; each is copied and gets its new score.

        A hit with no stored genre is classified from its `fields`: by the bundled model, by the
        model that you pass, or not at all if you pass False.
        """
        from genre_rerank.search.reranking import rerank

        return rerank(hits, self, classify, fields or Fields())

    def _arguments(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "floor"}


def _names(genres: Iterable[str]) -> tuple[str, ...]:
    return (genres,) if isinstance(genres, str) else tuple(dict.fromkeys(genres))
