"""Splits long text into words and hashes them with array operations, making no strings."""

import numpy as np

from genre_rerank import Ints, SparseRow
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


def _powers(base: int) -> Ints:
    return np.cumprod(np.full(MAX_CHARACTERS, base, np.uint32), dtype=np.uint32)


_KINDS, _POWERS, _INVERSES = _character_kinds(), _powers(_BASE), _powers(pow(_BASE, -1, 1 << 32))


class HashedWords:
    """Lower-case words, numbers by their length, and each mark or Chinese character alone.

    With `marks` off, only words are kept. With `pairs` on, so is each pair of neighbours.
    """

    def __init__(self, text: str, *, marks: bool = True, pairs: bool = False) -> None:
        self._text, self._pairs = text[:MAX_CHARACTERS].lower()[:MAX_CHARACTERS], pairs
        codes = code_points(self._text)
        kinds = _KINDS.take(codes, mode="clip")
        edges = np.ones(len(codes) + 1, bool)
        edges[1:-1] = (kinds[1:] != kinds[:-1]) | (kinds[1:] == _ALONE)
        [bounds] = edges.nonzero()
        kind = kinds.take(bounds[:-1])
        [kept] = (kind != _SPACE if marks else kind == _LETTER).nonzero()
        self._starts, self._stops = bounds.take(kept), bounds.take(kept + 1)
        # A word's polynomial hash is a difference of prefix sums, shifted back to its start.
        sums = np.zeros(len(codes) + 1, np.uint32)
        np.cumsum(codes * _POWERS[: len(codes)], out=sums[1:])
        keys = (sums.take(self._stops) - sums.take(self._starts)) * _INVERSES.take(self._starts)
        if marks:
            [numbers] = (kind.take(kept) == _DIGIT).nonzero()
            keys[numbers] = np.minimum(self._stops[numbers] - self._starts[numbers], 8)
        self.keys: Ints = np.concatenate([keys, _mixed(keys[:-1]) + keys[1:]]) if pairs else keys

    def row(self) -> SparseRow:
        return SparseRow.count(self.keys)

    def names(self) -> dict[int, str]:
        starts, stops = self._starts.tolist(), self._stops.tolist()
        if self._pairs:
            starts, stops = starts + starts[:-1], stops + stops[1:]
        spans = zip(self.keys.tolist(), starts, stops, strict=True)
        return {key: self._text[start:stop] for key, start, stop in spans}


def _mixed(keys: Ints) -> Ints:
    keys = keys * np.uint32(0x85EBCA6B)
    return np.asarray(keys ^ (keys >> 15))
