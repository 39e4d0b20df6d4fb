"""Genres added to a trained head, or renamed, without the pages that it was trained on.

A head keeps a count sketch of some of those pages: each feature is added, with a random sign, to
one of a few thousand sums. That keeps the angles between pages, which is all a linear model needs.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.model.calibration import softmax
from genre_rerank.plugin_api.rows import SparseRow

BACKGROUND_PAGES = 600
SKETCH_BITS = 11
SKETCH_SCALE = 250  # stored as int8: a unit vector's sums lie within about 0.5 of zero


@dataclass(frozen=True)
class Extension:
    weights: Floats
    """Sketch sums by classes. Class 0 is "one of the old genres"; the others are the new ones."""
    bias: Floats
    mapping: Floats
    """The old genres and then the new ones, by the genres of the resulting palette."""

    def __call__(self, probabilities: Floats, row: SparseRow) -> Floats:
        shares = self.shares(row)
        return np.asarray(np.append(probabilities * shares[0], shares[1:]) @ self.mapping)

    def shares(self, row: SparseRow) -> Floats:
        return softmax(sketch(row) @ self.weights + self.bias)

    def contributions(self, row: SparseRow, new_class: int) -> Floats:
        sums, signs = _places(row)
        return np.asarray(
            row.values * signs * (self.weights[sums, new_class] - self.weights[sums, 0])
        )


def sketch(row: SparseRow) -> Floats:
    sums, signs = _places(row)
    sketched = np.bincount(sums, row.values * signs, 1 << SKETCH_BITS)
    return np.asarray(sketched / (np.linalg.norm(sketched) or 1.0))


def sketches(rows: Iterable[SparseRow]) -> Ints:
    scaled = np.array([sketch(row) for row in rows]) * SKETCH_SCALE
    return np.asarray(scaled.round().clip(-127, 127), np.int8)


def _places(row: SparseRow) -> tuple[Ints, Floats]:
    mixed = row.keys.astype(np.uint32) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA6B)
    return mixed >> (32 - SKETCH_BITS), (mixed >> 12 & 1) * 2.0 - 1
