"""A page's elements as flat arrays, so that featurizers count with NumPy and walk no tree."""

from functools import cached_property

import numpy as np

from genre_rerank.arrays import Floats, Ints, Mask

VOID = frozenset(
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source "
    "track wbr".split()
)
INLINE = frozenset(
    "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small span "
    "strike strong sub sup time tt u var wbr".split()
)
TAG_BYTES = 16  # longer names, of custom elements, are cut
_OPEN, _CLOSE, _SLASH, _SPACE, _QUOTE, _NEWLINE = b'<>/ "\n'


class Elements:
    """The elements in document order. Index 0 is `<html>`; each array has one entry an element.

    The descendants of element `i` are `i + 1` to `end[i] - 1`. Scripts, styles, SVG, templates,
    frames' fallbacks, comments and the title are left out.
    """

    def __init__(self, source: bytes) -> None:
        self._source = source.replace(b"&nbsp;", b" ")
        self._bytes = np.frombuffer(self._source + b" " * (TAG_BYTES + 2), np.uint8)
        self._starts, self._stops = _tag_spans(self._bytes)
        closing = self._bytes[self._starts + 1] == _SLASH
        self.tag_names, self._kinds = _tag_kinds(self._bytes, self._starts + 1 + closing)

        void = np.array([name in VOID for name in self.tag_names])[self._kinds]
        level = np.cumsum(np.where(void, 0, np.where(closing, -1, 1)))
        self._opens = np.flatnonzero(~closing)
        self._closes = _closing_tags(level + closing, void)[self._opens]
        # How many elements have opened up to and including each tag.
        self._opened = np.cumsum(~closing)

        self.kind: Ints = self._kinds[self._opens]
        """The tag, as an index into `tag_names`."""
        self.depth: Ints = (level + void - 1)[self._opens]
        self.end: Ints = self._opened[self._closes]
        self._attributes: dict[str, dict[int, str]] = {}

    def __len__(self) -> int:
        return len(self.kind)

    @cached_property
    def tags(self) -> list[str]:
        return [self.tag_names[kind] for kind in self.kind.tolist()]

    @cached_property
    def parent(self) -> Ints:
        """The parent's index, or -1 for the root."""
        place = self.depth * len(self) + np.arange(len(self))
        ordered = np.sort(place)
        parent = ordered[np.searchsorted(ordered, place - len(self)) - 1] % len(self)
        parent[0] = -1
        return parent

    @cached_property
    def text_size(self) -> Ints:
        """The UTF-8 bytes of text in each element and its descendants, less white space."""
        text, offsets = self._text
        before = np.concatenate(([0], np.flatnonzero(text > _SPACE) + 1))
        before = np.searchsorted(before, offsets, side="right")
        return before[self._closes] - before[self._opens]

    @cached_property
    def own_text_size(self) -> Ints:
        """The same for the text directly in each element."""
        in_children = np.bincount(self.parent[1:], self.text_size[1:], len(self))
        return self.text_size - in_children.astype(np.int64)

    def named(self, *tags: str) -> Mask:
        """Which elements have one of these tags."""
        return np.array([name in tags for name in self.tag_names])[self.kind]

    def within(self, mask: Mask) -> Mask:
        """The marked elements and all their descendants."""
        return np.maximum.accumulate(np.where(mask, self.end, 0)) > np.arange(len(self))

    def total(self, values: Mask | Ints | Floats) -> Ints:
        """For each element, the sum of `values` over it and its descendants."""
        running = np.concatenate(([0], np.cumsum(values)))
        return running[self.end] - running[:-1]

    def attribute(self, name: str) -> dict[int, str]:
        """An attribute's value by element index, for the elements that have it."""
        if name not in self._attributes:
            self._attributes[name] = self._read_attribute(name)
        return self._attributes[name]

    def text(self, index: int = 0, without: Mask | None = None) -> str:
        """An element's text, a line for each block, less the descendants marked in `without`."""
        text, offsets = self._text
        start, stop = offsets[self._opens[index]], offsets[self._closes[index]]
        if without is None:
            return _lines(text[start:stop].tobytes())
        inner = np.zeros(len(self), bool)
        inner[index + 1 : self.end[index]] = without[index + 1 : self.end[index]]
        outermost = inner & ~self.within(inner)[self.parent]
        starts = [start, *offsets[self._closes[outermost]].tolist()]
        stops = [*offsets[self._opens[outermost]].tolist(), stop]
        return _lines(b"\0".join(text[a:b].tobytes() for a, b in zip(starts, stops, strict=True)))

    @cached_property
    def _text(self) -> tuple[Ints, Ints]:
        """All the text, with a NUL in place of each block's tag, and each tag's offset in it."""
        breaks = np.array([name not in INLINE for name in self.tag_names])[self._kinds]
        first = self._stops + 1 - breaks
        sizes = np.append(self._starts[1:], len(self._source)) - first
        offsets = np.cumsum(sizes) - sizes
        text = self._bytes[np.repeat(first - offsets, sizes) + np.arange(sizes.sum())]
        text[offsets[breaks]] = 0
        return text, offsets

    @cached_property
    def _quotes(self) -> Ints:
        return np.flatnonzero(self._bytes == _QUOTE)

    def _read_attribute(self, name: str) -> dict[int, str]:
        quotes = self._quotes
        found = np.arange(len(quotes) - 1)
        for back, byte in enumerate(reversed(f" {name}=".encode()), start=1):
            found = found[self._bytes.take(quotes[found] - back, mode="clip") == byte]
        tags = np.searchsorted(self._starts, quotes[found]) - 1
        in_tag = quotes[found + 1] < self._stops[tags]
        found, owners = found[in_tag], self._opened[tags[in_tag]] - 1
        spans = zip((quotes[found] + 1).tolist(), quotes[found + 1].tolist(), strict=True)
        values = _unescape(b"\0".join([self._source[a:b] for a, b in spans])).split("\0")
        return dict(zip(owners.tolist(), values, strict=False))


def _tag_spans(data: Ints) -> tuple[Ints, Ints]:
    """The positions of each tag's `<` and `>`."""
    starts, stops = np.flatnonzero(data == _OPEN), np.flatnonzero(data == _CLOSE)
    if len(starts) != len(stops):  # a broken tag has a "<" in a name
        starts = starts[np.searchsorted(starts, np.concatenate(([0], stops[:-1])))]
    return starts, stops


def _tag_kinds(data: Ints, name_starts: Ints) -> tuple[list[str], Ints]:
    """The distinct tag names, and each tag's index among them."""
    windows = np.ndarray(len(data) - TAG_BYTES, f"S{TAG_BYTES}", data, strides=(1,))
    names = windows[name_starts].view(np.uint8).reshape(-1, TAG_BYTES)
    ended = (names == _SPACE) | (names == _CLOSE)
    ended[:, -1] = True
    halves = names.view(np.uint64) & _FIRST_BYTES[ended.argmax(axis=1)]
    keys = halves[:, 0] ^ (halves[:, 1] * np.uint64(0x9E3779B97F4A7C15))
    distinct, kinds = np.unique(keys, return_inverse=True)
    example = np.empty(len(distinct), np.intp)
    example[kinds] = np.arange(len(kinds))
    spellings = halves[example].view(f"S{TAG_BYTES}").ravel().tolist()
    return [name.decode(errors="ignore") for name in spellings], kinds


_FIRST_BYTES = (np.tri(TAG_BYTES, k=-1, dtype=np.uint8) * np.uint8(255)).view(np.uint64)


def _closing_tags(level: Ints, void: Mask) -> Ints:
    """For each opening tag, its closing tag: the next one at its level. A void tag is its own."""
    paired = np.flatnonzero(~void)
    paired = np.sort(level[paired] * len(level) + paired) % len(level)
    closes = np.arange(len(level))
    closes[paired[::2]] = paired[1::2]
    return closes


def _unescape(source: bytes) -> str:
    text = source.decode(errors="replace")
    if "&" in text:
        for entity, character in ("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&amp;", "&"):
            text = text.replace(entity, character)
    return text


def _lines(source: bytes) -> str:
    """Fold each run of white space into a space, or into a line break if it holds a NUL."""
    data = np.frombuffer(source, np.uint8)
    visible = np.flatnonzero(data > _SPACE)
    if not len(visible):
        return ""
    gaps = np.flatnonzero(np.diff(visible) > 1)
    first_blank = visible[gaps] + 1
    folded = data.copy()
    folded[first_blank] = _SPACE
    broken = np.searchsorted(visible, np.flatnonzero(data == 0))
    folded[visible[broken[(broken > 0) & (broken < len(visible))] - 1] + 1] = _NEWLINE
    keep = data > _SPACE
    keep[first_blank] = True
    return _unescape(folded[keep].tobytes())
