"""Pages whose genre the owner has put right. They, and pages much like them, follow the owner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.model.sketches import BITS, SCALE

# Cosines. A page is drawn towards a correction from the first on, and follows it from the second.
ALIKE, THE_SAME = 0.45, 0.75


@dataclass(frozen=True)
class Corrections:
    sketches: Ints
    labels: Sequence[str]
    """A genre, a subgenre or `none` for each page."""
    ids: Sequence[str]

    @classmethod
    def empty(cls) -> "Corrections":
        return cls(np.zeros((0, 1 << BITS), np.int8), [], [])

    def __len__(self) -> int:
        return len(self.labels)

    def nearest(self, sketches: Floats) -> tuple[Ints, Floats]:
        """The correction that is most like each page, and its pull on the page, from 0 to 1."""
        cosines = sketches.astype(np.float32) @ self._directions
        pulls = (cosines.max(axis=1) - ALIKE) / (THE_SAME - ALIKE)
        return cosines.argmax(axis=1), pulls.clip(0, 1).round(5)

    @cached_property
    def _directions(self) -> Floats:
        return np.asarray(self.sketches.T / SCALE, np.float32)
