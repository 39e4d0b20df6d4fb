"""Sets each page's labels beside its result, in names of the same level."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from genre_rerank.learning.corpus import Corpus
from genre_rerank.model.classes import NONE
from genre_rerank.model.result import Result
from genre_rerank.palette import Palette

NO_GENRE = "(none)"
"""Stands for the label `none`, and for a result with no genre."""


class Grade(NamedTuple):
    labels: tuple[str, ...]
    also: tuple[str, ...]
    given: tuple[str, ...]
    """The likeliest first."""
    confidence: float
    """The probability of the likeliest; 0 if the page got no genre."""

    @property
    def wanted(self) -> tuple[str, ...]:
        """The labels, or what was given if `also` makes that as good."""
        acceptable = set(self.given) <= {*self.labels, *self.also}
        return self.given if acceptable and len(self.given) >= len(self.labels) else self.labels

    @property
    def is_right(self) -> bool:
        return set(self.given) == set(self.wanted)

    @property
    def is_denied(self) -> bool:
        return self.given == (NO_GENRE,)


class Level(NamedTuple):
    names: list[str]
    """What a result can be at this level."""
    grades: list[Grade]


class Grader:
    """Labels may be coarser than the model's names, or finer. The coarser of the two decides."""

    def __init__(self, corpus: Corpus, results: Sequence[Result], palette: Palette | None) -> None:
        self._results = results
        self.palette = palette or _palette_seen(results, corpus.palette)
        self._labelled = corpus.palette
        self._spellings = {NONE: NO_GENRE} | {name.casefold(): name for name in self.palette.names}
        self._labels = [self._in_model_terms(labels) for labels in corpus.labels]
        self._also = [self._in_model_terms(example.also) for example in corpus.examples]

    def finest(self) -> Level:
        """A family is divided as far as the labels divide it."""
        family_of = self.palette.genre_of
        used = {name for names in self._labels + self._also for name in names}
        only_divided = {family_of(name) for name in used} - used

        def finest_name(name: str) -> str:
            return name if name in used or family_of(name) in only_divided else family_of(name)

        return self._level(finest_name)

    def by_family(self) -> Level:
        return self._level(self.palette.genre_of)

    def _level(self, rename: Callable[[str], str]) -> Level:
        def renamed(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(map(rename, names)))

        grades = []
        for labels, also, result in zip(self._labels, self._also, self._results, strict=True):
            given = renamed(self._answer(genre, result, labels, also) for genre in result.genres)
            confidence = result.scores[given[0]] if given else 0.0
            grades.append(Grade(renamed(labels), renamed(also), given or (NO_GENRE,), confidence))
        return Level(list(renamed([*self.palette.names, NO_GENRE])), grades)

    def _answer(self, genre: str, result: Result, labels: list[str], also: list[str]) -> str:
        """The result's subgenre in a family, unless the page's label stops at the family."""
        members = self.palette.subgenres(genre)
        subgenre = next((name for name in result.subgenres if name in members), genre)
        return genre if subgenre not in labels and genre in labels + also else subgenre

    def _in_model_terms(self, labels: Iterable[str]) -> list[str]:
        """As the model spells them. A subgenre that it lacks is its family, if it has that."""

        def spelt(name: str) -> str | None:
            return self._spellings.get(name.strip().casefold())

        return [spelt(label) or spelt(self._labelled.genre_of(label)) or label for label in labels]


def _palette_seen(results: Sequence[Result], labelled: Palette) -> Palette:
    """The model's palette, as far as its results and the labels' own families reveal it."""
    names = list(dict.fromkeys(name for result in results for name in result.scores))
    if not names:
        return labelled
    family_of = {name: labelled.genre_of(name) for name in names}
    family_of = {name: family if family in names else name for name, family in family_of.items()}
    for result in results:
        family_of |= {genre: genre for genre in result.genres}
        if result.subgenre and len(result.genres) == 1:
            family_of[result.subgenre] = result.genres[0]
    families: dict[str, tuple[str, ...]] = {}
    for name, family in family_of.items():
        if name != family:
            families[family] = (*families.get(family, ()), name)
    return Palette(tuple(name for name in names if family_of[name] == name), families=families)
