"""Splits queries and cues into words that can be compared."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

START, END = "^", "$"
REST = "..."
STAYS = "+"

Phrase: TypeAlias = tuple[str, ...]

# Each of these is one word, so that no cue is found inside it.
_WORD = re.compile(
    r"""(?<!\S)(?:-|genre:)(?:"[^"]*"|\S+)  # an excluded word, or a genre term
    | ["“„«][^"“„«”»]*["“”»]                # a quoted phrase
    | \w[\w\u0300-\u036f]*(?:[./]\w+)*      # a word, or a name such as video.js
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ACCENT = re.compile(r"[\u0300-\u036f]")


class Word(NamedTuple):
    text: str
    """In lower case and without accents, which searchers often leave out."""
    start: int
    end: int


def words_of(text: str) -> Iterator[Word]:
    return (Word(_folded(match[0]), *match.span()) for match in _WORD.finditer(text))


def phrase_of(cue: str) -> Phrase:
    """A cue's words, with `START` or `END` among them if it counts only there."""
    phrase = tuple(word.text for word in words_of(cue))
    rest_before, rest_after = cue.removeprefix(STAYS).startswith(REST), cue.endswith(REST)
    if rest_before == rest_after:
        return phrase
    return (*phrase, END) if rest_before else (START, *phrase)


def stays_in_topic(cue: str) -> bool:
    return cue.removeprefix(REST).lstrip().startswith(STAYS)


def unanchored(phrase: Phrase) -> Phrase:
    return tuple(word for word in phrase if word not in (START, END))


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold())).replace("ł", "l")
