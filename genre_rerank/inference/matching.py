"""The built-in inferrer: finds the palette's cues in a query, and follows the surest."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from genre_rerank.inference.cues import Cue, CueTable, cue_table
from genre_rerank.inference.words import END, START, Phrase, words_of
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.inferrer import Inference, Inferrer

MAX_WORDS = 32  # more than this is pasted text, whose words ask for nothing
_NEGATIONS = set("no not without except excluding ohne kein keine sans sin senza sem bez".split())
_DETERMINERS = set("a an my your our this".split())
_PADDING = set("the a an free online pdf new latest official please gratis kostenlos".split())


class _Match(NamedTuple):
    """A cue in a query, with the positions of its first and last words."""

    cue: Cue
    first: int
    last: int
    closing: bool = False
    """Whether the cue is one that must end the query."""

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def hides(self, other: "_Match") -> bool:
        """A phrase hides the shorter ones within it, and an idiom also those of its own length."""
        covers = self.first <= other.first and other.last <= self.last
        return covers and (self.length > other.length or not self.cue.genres)


class CueInferrer(Inferrer):
    name = "cues"

    def infer(self, query: str, palette: Palette) -> Inference:
        words = list(islice(words_of(query), MAX_WORDS + 1))
        if len(words) > MAX_WORDS:
            return Inference(query)
        texts = tuple(word.text for word in words)
        matches = list(_matches(texts, cue_table(palette)))
        asking = [
            match
            for match in matches
            if _asks(match, texts) and not any(other.hides(match) for other in matches)
        ]
        if not asking:
            return Inference(query)
        best = max(asking, key=_precedence)
        start, end = words[best.first].start, words[best.last].end
        others = texts[: best.first] + texts[best.last + 1 :]
        if best.cue.stays or not any(map(_is_telling, others)):
            topic = query
        else:
            topic = f"{query[:start].rstrip()} {query[end:].lstrip()}".strip()
        return Inference(topic, best.cue.genres, best.cue.confidence, query[start:end])


def _asks(match: _Match, texts: Phrase) -> bool:
    """`pasta no video` does not ask for a video, and nor does `how to trim a video`."""
    before = texts[match.first - 1] if match.first else ""
    return before not in _NEGATIONS and not (match.closing and before in _DETERMINERS)


def _precedence(match: _Match) -> tuple[float, bool, int, int]:
    """The surest cue wins; then one that closes the query, the longest, and the last."""
    return match.cue.confidence, match.closing, match.length, match.last


def _is_telling(text: str) -> bool:
    """Whether the word says what the pages are about."""
    return not (text in _PADDING or text.isdigit() or text.startswith(("-", "genre:")))


def _matches(texts: Phrase, table: CueTable) -> Iterator[_Match]:
    # Padding does not keep a cue from the query's edge: `the best ...`, `... manual 2024 pdf`.
    telling = [i for i, text in enumerate(texts) if _is_telling(text)]
    first_telling, last_telling = (telling[0], telling[-1]) if telling else (0, 0)
    for first in range(len(texts)):
        anchors: list[Phrase] = [(), (START,)] if first <= first_telling else [()]
        for anchor in anchors:
            for last in range(first, len(texts)):
                phrase = anchor + texts[first : last + 1]
                if phrase not in table.beginnings:
                    break
                if cue := table.cues.get(phrase):
                    yield _Match(cue, first, last)
                if last >= last_telling and (cue := table.cues.get((*phrase, END))):
                    yield _Match(cue, first, last, closing=True)
