"""Finds hashed keys in a sorted array, several times as fast as a binary search."""

import numpy as np

from genre_rerank.arrays import Ints, Mask

SPARE_BITS = 1  # two to four buckets a key, so that most hold one or none


class Lookup:
    """Keys are hashes, so their top bits say almost exactly where in the array they lie."""

    def __init__(self, keys: Ints) -> None:
        bits = min(len(keys).bit_length() + SPARE_BITS, 24)
        self._shift, self._keys = 32 - bits, keys
        sizes = np.bincount(keys >> self._shift, minlength=1 << bits)
        self._firsts = np.subtract(sizes.cumsum(), sizes, dtype=np.int32)

    def __call__(self, wanted: Ints) -> tuple[Ints, Mask]:
        """Each key's place, and whether it is there at all."""
        places = self._firsts.take(wanted >> self._shift).astype(np.intp)
        places += self._keys.take(places, mode="clip") < wanted
        found = self._keys.take(places, mode="clip")
        [crowded] = (found < wanted).nonzero()
        places[crowded] = self._keys.searchsorted(wanted[crowded])
        found[crowded] = self._keys.take(places[crowded], mode="clip")
        return places, found == wanted
