"""Character n-grams hashed with array operations, making no strings."""

from collections.abc import Iterator

import numpy as np

from genre_rerank import Ints, SparseRow

_MULTIPLIER = np.uint32(0x9E3779B1)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


class HashedNgrams:
    def __init__(self, codes: Ints, shortest: int, longest: int) -> None:
        self._codes, self._shortest, self._longest = codes, shortest, longest

    def row(self) -> SparseRow:
        return SparseRow.count(np.concatenate([keys for _, keys in self.by_length()]))

    def names(self) -> dict[int, str]:
        text = "".join(map(chr, self._codes.tolist()))
        lengths = self.by_length()
        return {key: text[i : i + n] for n, keys in lengths for i, key in enumerate(keys.tolist())}

    def by_length(self) -> Iterator[tuple[int, Ints]]:
        """A rolling hash: each length's keys extend the last length's by one character."""
        keys = self._codes
        for length in range(1, self._longest + 1):
            if length > 1:
                keys = keys[:-1] * _MULTIPLIER + self._codes[length - 1 :]
            if length >= self._shortest:
                yield length, keys
