"""Character n-grams hashed with array operations, making no strings."""

from collections.abc import Iterator, Sequence

import numpy as np

from genre_rerank import Ints, SparseRows

_MULTIPLIER = np.uint32(0x9E3779B1)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


class HashedNgrams:
    """The n-grams of a batch of texts, each given as its code points."""

    def __init__(self, texts: Sequence[Ints], shortest: int, longest: int) -> None:
        self._codes, self._sizes = np.concatenate(texts), [len(text) for text in texts]
        self._shortest, self._longest = shortest, longest

    def rows(self) -> SparseRows:
        texts = len(self._sizes)
        owner_at = np.arange(texts).repeat(self._sizes)
        keys, owners = [], []
        for length, ngrams in self.by_length():
            first, last = owner_at[: len(ngrams)], owner_at[length - 1 :]
            keys.append(ngrams)
            owners.append(np.where(first == last, first, texts))
        return SparseRows.count(np.concatenate(keys), np.concatenate(owners), texts)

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
