"""Splits long text into words and hashes them with array operations, making no strings."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from genre_rerank import Ints, SparseRows
from genre_rerank_plugins.hashing.ngrams import code_points

MAX_CHARACTERS = 1 << 15
_BASE = 0x9E3779B1
_SPACE, _LETTER, _DIGIT, _ALONE = range(4)


def _character_kinds() -> Ints:
    kinds = np.full(1 << 16, _LETTER, np.uint8)
    # Punctuation, symbols, and the scripts that put no space between words.
    for first, last in (0x21, 0xBF), (0x2010, 0x2BFF), (0x3001, 0x9FFF), (0xFF00, 0xFFFF):
        kinds[first : last + 1] = _ALONE
    kinds[[*range(0x21), 0xA0, *range(0x2000, 0x2010), 0x3000]] = _SPACE
    kinds[ord("a") : ord("z") + 1] = _LETTER
    kinds[ord("0") : ord("9") + 1] = _DIGIT
    return kinds


@cache
def _powers(bits: int) -> tuple[Ints, Ints]:
    """The first 2**bits powers of the base, and their inverses."""
    bases = _BASE, pow(_BASE, -1, 1 << 32)
    powers, inverses = (np.full(1 << bits, b, np.uint32).cumprod(dtype=np.uint32) for b in bases)
    return powers, inverses


_KINDS = _character_kinds()


class HashedWords:
    """Lower-case words, numbers by their length, and each mark or Chinese character alone.

    With `marks` off, only words are kept. With `pairs` on, so is each pair of neighbours.
    """

    def __init__(self, texts: Sequence[str], *, marks: bool = True, pairs: bool = False) -> None:
        texts = [text[:MAX_CHARACTERS].lower()[:MAX_CHARACTERS] for text in texts]
        self._text, self._pairs = " ".join(texts), pairs
        self._offsets = [0, *accumulate(len(text) + 1 for text in texts)]
        codes = code_points(self._text)
        kinds = _KINDS.take(codes, mode="clip")
        edges = np.ones(len(codes) + 1, bool)
        edges[1:-1] = (kinds[1:] != kinds[:-1]) | (kinds[1:] == _ALONE)
        [bounds] = edges.nonzero()
        kind = kinds.take(bounds[:-1])
        [kept] = (kind != _SPACE if marks else kind == _LETTER).nonzero()
        self._starts, self._stops = bounds.take(kept), bounds.take(kept + 1)
        # A word's polynomial hash is a difference of prefix sums, shifted back to its start.
        powers, inverses = _powers(len(codes).bit_length())
        sums = np.zeros(len(codes) + 1, np.uint32)
        np.cumsum(codes * powers[: len(codes)], out=sums[1:])
        keys = (sums.take(self._stops) - sums.take(self._starts)) * inverses.take(self._starts)
        if marks:
            [numbers] = (kind.take(kept) == _DIGIT).nonzero()
            keys[numbers] = np.minimum(self._stops[numbers] - self._starts[numbers], 8)
        self.keys: Ints = np.concatenate([keys, _mixed(keys[:-1]) + keys[1:]]) if pairs else keys

    def rows(self) -> SparseRows:
        texts, firsts = len(self._offsets) - 1, self._starts.searchsorted(self._offsets)
        owners = np.arange(texts).repeat(firsts[1:] - firsts[:-1])
        if self._pairs:  # a pair that spans two texts belongs to neither
            owners = np.concatenate(
                [owners, np.where(owners[1:] == owners[:-1], owners[1:], texts)]
            )
        return SparseRows.count(self.keys, owners, texts)

    def names(self) -> dict[int, str]:
        starts, stops = self._starts.tolist(), self._stops.tolist()
        if self._pairs:
            starts, stops = starts + starts[:-1], stops + stops[1:]
        spans = zip(self.keys.tolist(), starts, stops, strict=True)
        return {key: " ".join(self._text[start:stop].split()) for key, start, stop in spans}


def _mixed(keys: Ints) -> Ints:
    keys = keys * np.uint32(0x85EBCA6B)
    return np.asarray(keys ^ (keys >> 15))
