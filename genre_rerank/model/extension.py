"""Genres added to a trained head, or renamed, without the pages that it was trained on."""

from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.model.calibration import softmax
from genre_rerank.model.sketches import places
from genre_rerank.plugin_api.rows import SparseRow


@dataclass(frozen=True)
class Extension:
    weights: Floats
    """Sketch sums by shares. Share 0 is "one of the old classes"; the others are the new ones."""
    bias: Floats
    mapping: Floats
    """The old classes and then the new ones, by the classes of the resulting model."""

    def __call__(self, probabilities: Floats, sketches: Floats) -> Floats:
        shares = self.shares(sketches)
        return np.asarray(np.hstack([probabilities * shares[:, :1], shares[:, 1:]]) @ self.mapping)

    def shares(self, sketches: Floats) -> Floats:
        return softmax(sketches @ self.weights + self.bias)

    def contributions(self, row: SparseRow, share: int) -> Floats:
        sums, signs = places(row.keys)
        return np.asarray(row.values * signs * (self.weights[sums, share] - self.weights[sums, 0]))
