"""Sparse rows: the one numeric form that every featurizer's output takes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np

from genre_rerank.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class SparseRow:
    """Values by feature. `keys` are distinct whole numbers below 2**32, in rising order."""

    keys: Ints
    values: Floats

    @classmethod
    def count(cls, keys: Ints) -> "SparseRow":
        """How often each key occurs."""
        ordered = np.sort(keys)
        changes = np.empty(len(ordered) + 1, bool)
        changes[0] = changes[-1] = True
        np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
        [edges] = changes.nonzero()
        return cls(ordered.take(edges[:-1]), (edges[1:] - edges[:-1]).astype(np.float32))

    @classmethod
    def of_tokens(cls, tokens: Iterable[str]) -> "SparseRow":
        return cls.count(hash_names(tokens))

    @classmethod
    def of_numbers(cls, numbers: Mapping[str, float]) -> "SparseRow":
        keys, order = _sorted_keys(tuple(numbers))
        return cls(keys.copy(), np.fromiter(numbers.values(), np.float32, len(numbers)).take(order))

    def dense(self, width: int) -> Floats:
        row = np.zeros(width, np.float32)
        row[self.keys] = self.values
        return row


def hash_names(names: Iterable[str]) -> Ints:
    """The key of each token or name: the same in every process and on every machine."""
    return np.fromiter(map(crc32, map(str.encode, names)), np.uint32)


@lru_cache(16)  # most featurizers give the same names for every page
def _sorted_keys(names: tuple[str, ...]) -> tuple[Ints, Ints]:
    return np.unique(hash_names(names), return_index=True)
