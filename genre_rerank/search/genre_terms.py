"""The `genre:forum` and `-genre:product` that a searcher types into a query."""

import re
from typing import NamedTuple

from genre_rerank.errors import PreferenceError
from genre_rerank.palette import Palette

_PHRASE_OR_TERM = re.compile(
    r"""
    (?<!\S) (?:
        [-–−]? ["“„] [^"“”]* ["“”]
        | (?P<minus>[-–−]?) genre (?P<colon>\s*[:：]\s*)
          (?: ["“„] (?P<quoted>[^"“”]+) ["“”] | (?P<bare>\S+) )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


class GenreTerms(NamedTuple):
    topic: str
    """The rest of the query."""
    only: list[str]
    without: list[str]


def genre_terms(query: str, palette: Palette | None) -> GenreTerms:
    only: list[str] = []
    without: list[str] = []

    def take(match: re.Match[str]) -> str:
        if not match["colon"]:
            return match[0]
        names = [match["quoted"]] if match["quoted"] else re.findall(r"[^,]+", match["bare"])
        # With a space it may be prose, as in "music genre: rock".
        if len(match["colon"]) > 1 and palette and not _knows(palette, names):
            return match[0]
        (without if match["minus"] else only).extend(names)
        return " "

    topic = " ".join(_PHRASE_OR_TERM.sub(take, query).split())
    return GenreTerms(topic, only, without)


def _knows(palette: Palette, names: list[str]) -> bool:
    try:
        return all(map(palette.resolve, names))
    except PreferenceError:
        return False
