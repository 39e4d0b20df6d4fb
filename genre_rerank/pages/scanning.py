"""Array kernels that read `Markup.source`: its tags, its attributes and its text."""

import numpy as np

from genre_rerank.arrays import Ints, Mask

NAME_BYTES = 16  # longer tag names, of custom elements, are cut
CLOSE, SLASH, SPACE, QUOTE, NEWLINE = b'>/ "\n'
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": "\xa0", "&amp;": "&"}
_FIRST_BYTES = (np.tri(NAME_BYTES, k=-1, dtype=np.uint8) * np.uint8(255)).view(np.uint64)


def windows(data: Ints, dtype: str) -> Ints:
    """A view that reads a value of `dtype` at every byte offset."""
    return np.ndarray(max(0, len(data) - np.dtype(dtype).itemsize + 1), dtype, data, strides=(1,))


def gather(data: Ints, starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Spans of `data` end to end, and where each one starts there."""
    offsets = np.cumsum(sizes) - sizes
    places = np.repeat((starts - offsets).astype(np.int32), sizes)
    places += np.arange(len(places), dtype=np.int32)
    return data.take(places), offsets


def tag_spans(data: Ints) -> tuple[Ints, Ints]:
    """The positions of each tag's `<` and `>`."""
    marks = np.flatnonzero((data | 2) == CLOSE)  # the two differ in that bit alone
    stops = np.flatnonzero(data[marks] == CLOSE)
    # A broken tag may have a second "<" in a name, so take the first after the last ">".
    return marks[np.concatenate(([0], stops[:-1] + 1))], marks[stops]


def tag_kinds(data: Ints, name_starts: Ints) -> tuple[list[str], Ints]:
    """The distinct tag names, and each tag's index among them."""
    names = windows(data, f"S{NAME_BYTES}")[name_starts].view(np.uint8).reshape(-1, NAME_BYTES)
    ended = (names == SPACE) | (names == CLOSE)
    ended[:, -1] = True
    halves = names.view(np.uint64) & _FIRST_BYTES.take(ended.argmax(axis=1), axis=0)
    keys = halves[:, 0] ^ (halves[:, 1] * np.uint64(0x9E3779B97F4A7C15))
    ordered = np.sort(keys)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    kinds = np.searchsorted(distinct, keys)
    example = np.empty(len(distinct), np.intp)
    example[kinds] = np.arange(len(kinds))
    spellings = halves[example].view(f"S{NAME_BYTES}").ravel().tolist()
    return [name.decode(errors="ignore") for name in spellings], kinds


def closing_tags(level: Ints, void: Mask) -> Ints:
    """For each opening tag, its closing tag: the next one at its level. A void tag is its own."""
    paired = np.flatnonzero(~void)
    paired = np.sort((level[paired] << 32) | paired) & 0xFFFFFFFF
    closes = np.arange(len(level))
    closes[paired[::2]] = paired[1::2]
    return closes


def unescape(source: bytes) -> str:
    text = source.decode(errors="replace")
    if "&" in text:
        for entity, character in _ENTITIES.items():
            text = text.replace(entity, character)
    return text


def lines(data: Ints) -> str:
    """Fold each run of white space into a space, or into a line break if it holds a NUL."""
    keep = data > SPACE
    blanks = np.flatnonzero(keep[:-1] > keep[1:]) + 1  # the first of each run
    folded = data.copy()
    folded[blanks] = SPACE
    runs = np.searchsorted(blanks, np.flatnonzero(data == 0), side="right")
    folded[blanks[runs[runs > 0] - 1]] = NEWLINE
    keep[blanks] = True
    return unescape(folded[keep].tobytes().rstrip())
