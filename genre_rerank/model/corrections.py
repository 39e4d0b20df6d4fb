"""Pages whose genre the owner has put right. They, and pages much like them, follow the owner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.model.sketches import BITS, SCALE

# Cosines. A page is drawn towards a correction from the first on, and follows it from the second.
ALIKE, THE_SAME = 0.3, 0.9
VOTES = 10  # how many corrections that agree may add their pulls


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
        """The correction that is most like each page, and the pull of its label, from 0 to 1."""
        cosines = sketches.astype(np.float32) @ self._directions
        nearest, labels = cosines.argmax(axis=1), np.array(self.labels)
        pulls = ((cosines - ALIKE) / (THE_SAME - ALIKE)).clip(0, 1).round(4)
        agreeing = np.sort(pulls * (labels == labels[nearest, np.newaxis]))[:, -VOTES:]
        return nearest, 1 - (1 - agreeing).prod(axis=1)

    @cached_property
    def _directions(self) -> Floats:
        return np.asarray(self.sketches.T / SCALE, np.float32)
