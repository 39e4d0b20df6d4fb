"""A page in two kilobytes, so that a model can keep some pages to compare others with.

This is a count sketch: each feature is added, with a random sign, to one of a few thousand sums.
That keeps the angles between pages, which is all that a linear model needs.
"""

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.plugin_api.rows import SparseRows

BITS = 11
SCALE = 250  # stored as int8: a unit vector's sums lie within about 0.5 of zero


def sketches(rows: SparseRows) -> Floats:
    """Pages by sums, at unit length."""
    sums, signs = places(rows.keys)
    flat = np.bincount(rows.owners << BITS | sums, rows.values * signs, len(rows) << BITS)
    sketched = flat.reshape(-1, 1 << BITS)
    return np.asarray(sketched / np.linalg.norm(sketched, axis=1, keepdims=True).clip(1e-20))


def stored_sketches(rows: SparseRows) -> Ints:
    return np.asarray((sketches(rows) * SCALE).round().clip(-127, 127), np.int8)


def places(columns: Ints) -> tuple[Ints, Floats]:
    """The sum that each column goes to, and its sign."""
    mixed = columns.astype(np.uint32) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA6B)
    return mixed >> (32 - BITS), (mixed >> 12 & 1) * 2.0 - 1
