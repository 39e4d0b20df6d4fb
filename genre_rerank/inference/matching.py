"""The built-in inferrer: finds the palette's cues in a query, and follows the surest."""

from collections.abc import Iterator
from typing import NamedTuple

from genre_rerank.inference.cues import Cue, CueTable, cue_table
from genre_rerank.inference.words import END, START, Word, words_of
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.inferrer import Inference, Inferrer

MAX_QUERY_LENGTH = 300  # more than this is pasted text, whose words ask for nothing
_NEGATIONS = set("no not without except excluding ohne kein keine sans sin senza sem bez".split())
_PADDING = set("the a an free online pdf new latest official please gratis kostenlos".split())


class _Match(NamedTuple):
    first: int
    last: int
    cue: Cue

    def lies_within(self, other: "_Match") -> bool:
        return other is not self and other.first <= self.first and self.last <= other.last


class CueInferrer(Inferrer):
    name = "cues"

    def infer(self, query: str, palette: Palette) -> Inference:
        words = words_of(query) if len(query) <= MAX_QUERY_LENGTH else []
        matches = list(_matches(words, cue_table(palette)))
        idioms = [match for match in matches if not match.cue.genres]
        asking = [
            match
            for match in matches
            if match.cue.genres
            and not any(match.lies_within(idiom) for idiom in idioms)
            and not (match.first and words[match.first - 1].text in _NEGATIONS)
        ]
        if not asking:
            return Inference(query)
        best = max(asking, key=_precedence)
        cue = query[words[best.first].start : words[best.last].end]
        return Inference(query, best.cue.genres, best.cue.confidence, cue)


def _precedence(match: _Match) -> tuple[float, int, int]:
    """The surest cue wins, then the longest, then the last: `video reviews` asks for reviews."""
    return match.cue.confidence, match.last - match.first, match.last


def _matches(words: list[Word], table: CueTable) -> Iterator[_Match]:
    texts = tuple(word.text for word in words)
    # Padding does not keep a cue from the query's edge: `the best ...`, `... manual 2024 pdf`.
    telling = [i for i, text in enumerate(texts) if not (text in _PADDING or text.isdigit())]
    opening, closing = (telling[0], telling[-1]) if telling else (0, 0)
    for first in range(len(texts)):
        for start in [(), (START,)] if first <= opening else [()]:
            for last in range(first, len(texts)):
                phrase = start + texts[first : last + 1]
                if phrase not in table.beginnings:
                    break
                if cue := table.cues.get(phrase):
                    yield _Match(first, last, cue)
                if last >= closing and (cue := table.cues.get((*phrase, END))):
                    yield _Match(first, last, cue)
