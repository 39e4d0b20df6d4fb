"""The values that one attribute has across a page's elements."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from genre_rerank.arrays import Ints, Mask
from genre_rerank.pages.scanning import unescape, windows


class Attribute(Mapping[int, str]):
    """Values by element index, for the elements that have the attribute."""

    def __init__(self, owners: Ints, joined: Ints, offsets: Ints, elements: int) -> None:
        self.owners = owners
        self._joined, self._offsets, self._elements = joined, offsets, elements

    def __getitem__(self, index: int) -> str:
        return self._values[index]

    def __iter__(self) -> Iterator[int]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self.owners)

    @cached_property
    def strings(self) -> list[str]:
        """The values, in the order of `owners`."""
        return unescape(self._joined.tobytes()).split("\0")[1:]

    def contains(self, *words: str) -> Mask:
        """Which elements' values hold one of these lower-case ASCII words, of 3 letters or more."""
        places = [np.zeros(0, np.intp)]
        for word in map(str.encode, words):
            if word[:3] in self._lowered:
                found = np.flatnonzero(self._trigrams == int.from_bytes(word[:3], "little"))
                whole = windows(self._padded, f"S{len(word)}")
                places.append(found[whole[np.minimum(found, len(whole) - 1)] == word])
        mask = np.zeros(self._elements, bool)
        mask[self.owners[np.searchsorted(self._offsets, np.concatenate(places)) - 1]] = True
        return mask

    @cached_property
    def _values(self) -> dict[int, str]:
        return dict(zip(self.owners.tolist(), self.strings, strict=True))

    @cached_property
    def _lowered(self) -> bytes:
        return self._joined.tobytes().lower() + bytes(64)

    @cached_property
    def _padded(self) -> Ints:
        return np.frombuffer(self._lowered, np.uint8)

    @cached_property
    def _trigrams(self) -> Ints:
        return windows(self._padded, "<u4") & np.uint32(0xFFFFFF)
