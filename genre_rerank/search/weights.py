"""How much each preferred genre counts."""

import math
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NoReturn, Self

from genre_rerank.errors import PreferenceError


class Weights(dict[str, float]):
    """A read-only dict. Unlike a mapping proxy, it can be hashed, pickled and written as JSON."""

    @classmethod
    def scaled(cls, given: Mapping[str, float]) -> Self:
        """The given weights, over the largest of them."""
        weights = {genre: number(given[genre], f"the weight of {genre!r}") for genre in given}
        for genre, weight in weights.items():
            if weight <= 0:
                raise PreferenceError(f"the weight of {genre!r} must be above 0, not {weight:g}")
        return cls({genre: weight / max(weights.values()) for genre, weight in weights.items()})

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("a preference cannot change; make another with `replace`")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def number(value: Any, what: str) -> float:
    """A plain float, which JSON can hold, from a finite number of Python's or NumPy's."""
    with suppress(TypeError, OverflowError):
        if math.isfinite(value):
            return float(value)
    raise PreferenceError(f"{what} must be a finite number, not {reprlib.repr(value)}")
