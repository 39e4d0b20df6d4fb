"""A page's elements as flat arrays, so that featurizers count with NumPy and walk no tree."""

import re
from functools import cached_property

import numpy as np

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.pages import scanning
from genre_rerank.pages.attribute import Attribute

VOID = frozenset(
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source "
    "track wbr".split()
)
INLINE = frozenset(
    "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small span "
    "strike strong sub sup time tt u var wbr".split()
)
_PADDING = b" " * 32


class Elements:
    """The elements in document order. Index 0 is `<html>`; each array has one entry an element.

    The descendants of element `i` are `i + 1` to `end[i] - 1`. Scripts, styles, SVG, templates,
    inline frames, comments and the title are left out.
    """

    def __init__(self, source: bytes) -> None:
        self._bytes = np.frombuffer(b"".join([_PADDING, source, _PADDING]), np.uint8)
        self._starts, self._stops = scanning.tag_spans(self._bytes)
        closing = self._bytes[self._starts + 1] == scanning.SLASH
        self.tag_names, self._kinds = scanning.tag_kinds(self._bytes, self._starts + 1 + closing)

        void = self._among(VOID)[self._kinds]
        level = np.cumsum((1 - 2 * closing) * ~void)
        self._opens = np.flatnonzero(~closing)
        self._closes = scanning.closing_tags(level + closing, void)[self._opens]
        # How many elements have opened up to and including each tag.
        self._opened = np.cumsum(~closing)
        self._attributes: dict[str, Attribute] = {}

        self.index: Ints = np.arange(len(self._opens))
        self.kind: Ints = self._kinds[self._opens]
        """The tag, as an index into `tag_names`."""
        self.depth: Ints = (level + void - 1)[self._opens]
        self.end: Ints = self._opened[self._closes]

    def __len__(self) -> int:
        return len(self.kind)

    @cached_property
    def tags(self) -> list[str]:
        return [self.tag_names[kind] for kind in self.kind.tolist()]

    @cached_property
    def parent(self) -> Ints:
        """The parent's index, or -1 for the root."""
        ordered = np.sort((self.depth << 32) | self.index)
        parent = np.empty_like(self.index)
        above = ordered[np.searchsorted(ordered, ordered - (1 << 32)) - 1]
        parent[ordered & 0xFFFFFFFF] = above & 0xFFFFFFFF
        parent[0] = -1
        return parent

    @cached_property
    def text_size(self) -> Ints:
        """The UTF-8 bytes of text in each element and its descendants, less white space."""
        return self._count_places(np.flatnonzero(self._text[0] > scanning.SPACE))

    @cached_property
    def own_text_size(self) -> Ints:
        """The same for the text directly in each element."""
        in_children = np.bincount(self.parent[1:], self.text_size[1:], len(self))
        return self.text_size - in_children.astype(np.int64)

    def named(self, *tags: str) -> Mask:
        """Which elements have one of these tags."""
        return self._among(frozenset(tags)).take(self.kind)

    def within(self, mask: Mask) -> Mask:
        """The marked elements and all their descendants."""
        return np.maximum.accumulate(self.end * mask) > self.index

    def total(self, values: Mask | Ints | Floats) -> Ints:
        """For each element, the sum of `values` over it and its descendants."""
        running = np.cumsum(values)
        return np.asarray(running[self.end - 1] - running + values)

    def matches(self, pattern: re.Pattern[bytes]) -> Ints:
        """How often a pattern matches the UTF-8 text of each element and its descendants."""
        found = [match.start() for match in pattern.finditer(self._text[0].data)]
        return self._count_places(np.array(found, np.intp))

    def attribute(self, name: str) -> Attribute:
        if name not in self._attributes:
            self._attributes[name] = self._read_attribute(f' {name}="'.encode())
        return self._attributes[name]

    def text(self, index: int = 0, without: Mask | None = None) -> str:
        """An element's text, a line for each block, less the descendants marked in `without`."""
        text, offsets = self._text
        start, stop = offsets[self._opens[index]], offsets[self._closes[index]]
        if without is None:
            return scanning.lines(text[start:stop])
        inner = without & (self.index > index) & (self.index < self.end[index])
        outermost = inner & ~self.within(inner)[self.parent]
        starts = [start, *offsets[self._closes[outermost]].tolist()]
        stops = [*offsets[self._opens[outermost]].tolist(), stop]
        kept = b"\0".join(text.data[a:b] for a, b in zip(starts, stops, strict=True))
        return scanning.lines(np.frombuffer(kept, np.uint8))

    def _among(self, tags: frozenset[str]) -> Mask:
        return np.frombuffer(bytes(map(tags.__contains__, self.tag_names)), bool)

    def _count_places(self, places: Ints) -> Ints:
        before = np.searchsorted(places, self._text[1])
        return before[self._closes] - before[self._opens]

    @cached_property
    def _text(self) -> tuple[Ints, Ints]:
        """All the text, with a NUL in place of each block's tag, and each tag's offset in it."""
        breaks = ~self._among(INLINE)[self._kinds]
        first = self._stops + 1 - breaks
        sizes = np.append(self._starts[1:], self._stops[-1] + 1) - first
        text, offsets = scanning.gather(self._bytes, first, sizes)
        text[offsets[breaks]] = 0
        blanked = text.tobytes().replace(b"&nbsp;", b"      ")
        return np.frombuffer(blanked, np.uint8), offsets

    @cached_property
    def _quotes(self) -> tuple[Ints, Ints]:
        """Where each double quote is, and the eight bytes that end with it."""
        quotes = np.flatnonzero(self._bytes == scanning.QUOTE)
        return quotes, scanning.windows(self._bytes, "<u8")[quotes[:-1] - 7]

    def _read_attribute(self, opening: bytes) -> Attribute:
        quotes, endings = self._quotes
        ending = opening[-8:]
        found = np.flatnonzero(endings >> (64 - 8 * len(ending)) == int.from_bytes(ending, "little"))
        if opening != ending:
            whole = scanning.windows(self._bytes, f"S{len(opening)}")
            found = found[whole[quotes[found] + 1 - len(opening)] == opening]
        starts, stops = quotes[found], quotes[found + 1]
        tags = np.searchsorted(self._starts, starts) - 1
        # Not in the text, and not the end of another attribute's value.
        real = (stops < self._stops[tags]) & (
            (found - np.searchsorted(quotes, self._starts[tags])) % 2 == 0
        )
        joined, offsets = scanning.gather(self._bytes, starts[real], (stops - starts)[real])
        joined[offsets] = 0
        return Attribute(self._opened[tags[real]] - 1, joined, offsets, len(self))
