"""Gathers a palette's cues into one table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from genre_rerank.glossary import USUAL, Meaning
from genre_rerank.glossary_file import read_glossary
from genre_rerank.inference.words import REST, STAYS, Phrase, phrase_of, stays_in_topic, unanchored
from genre_rerank.palette import Palette

CUE_CONFIDENCE = 0.95
WEAK_CUE_CONFIDENCE = 0.75
_LANGUAGES = Path(__file__).with_name("languages")
_CATCH_ALL_NAMES = {"other", "others", "misc", "miscellaneous", "general", "rest", "unknown"}


class Cue(NamedTuple):
    """An idiom is a cue for no genre."""

    genres: tuple[str, ...] = ()
    confidence: float = 0.0
    stays: bool = False
    """Whether its words also say what the page is about, and so stay in the topic."""


class CueTable(NamedTuple):
    cues: dict[Phrase, Cue]
    beginnings: frozenset[Phrase]
    """Every phrase that a cue begins with, so that a search for one can stop early."""


def cue_table(palette: Palette) -> CueTable:
    # Palettes that differ only in their glossaries are equal, so the glossary joins the key.
    return _cue_table(palette, tuple(palette.glossary.items()))


@lru_cache(maxsize=16)
def _cue_table(palette: Palette, glossary: tuple[tuple[str, Meaning], ...]) -> CueTable:
    named = [(name, _named(name)) for name in palette.names if name.casefold() not in USUAL]
    cues = _cues(_usual(palette))
    for layer in named, glossary:
        cues = _overlaid(cues, _cues(layer))
    beginnings = {phrase[:length] for phrase in cues for length in range(1, len(phrase) + 1)}
    return CueTable(cues, frozenset(beginnings))


def _usual(palette: Palette) -> Iterator[tuple[str, Meaning]]:
    for language in _languages():
        for genre, meaning in language.items():
            if name := palette.name_for(genre):
                yield name, meaning
            elif family := palette.stand_in(genre):
                yield family, _staying(meaning)  # `article` does not say all that `recipe` did


def _staying(meaning: Meaning) -> Meaning:
    cues = tuple(STAYS + cue for cue in meaning.cues)
    weak_cues = tuple(STAYS + cue for cue in meaning.weak_cues)
    return replace(meaning, cues=cues, weak_cues=weak_cues)


@cache
def _languages() -> list[Mapping[str, Meaning]]:
    return [read_glossary(path) for path in sorted(_LANGUAGES.glob("*.toml"))]


def _named(name: str) -> Meaning:
    """An owner's genre is asked for by its name, in the singular or the plural."""
    if name.casefold() in _CATCH_ALL_NAMES:
        return Meaning()
    spoken = name.replace("_", " ").replace(".", " ")
    forms = (spoken, spoken + "s", spoken.removesuffix("s"))
    return Meaning(cues=(*forms, *(f"{REST} {form}" for form in forms)))


def _overlaid(under: dict[Phrase, Cue], over: dict[Phrase, Cue]) -> dict[Phrase, Cue]:
    """The upper layer takes its phrases for itself, wherever in a query the lower had them."""
    taken = set(map(unanchored, over))
    return {phrase: cue for phrase, cue in under.items() if unanchored(phrase) not in taken} | over


def _cues(meanings: Iterable[tuple[str, Meaning]]) -> dict[Phrase, Cue]:
    """Genres that share a phrase are all asked for by it, with the lowest of their confidences."""
    cues: dict[Phrase, Cue] = {}
    idioms: dict[Phrase, Cue] = {}
    for name, meaning in meanings:
        confidences = dict.fromkeys(meaning.cues, CUE_CONFIDENCE)
        confidences |= dict.fromkeys(meaning.weak_cues, WEAK_CUE_CONFIDENCE)
        for text, confidence in confidences.items():
            phrase = phrase_of(text)
            shared = cues.get(phrase, Cue((), confidence))
            genres = tuple(dict.fromkeys((*shared.genres, name)))
            stays = shared.stays or stays_in_topic(text)
            cues[phrase] = Cue(genres, min(confidence, shared.confidence), stays)
        idioms |= {phrase_of(text): Cue() for text in meaning.idioms}
    return cues | idioms
