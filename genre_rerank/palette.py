"""A palette is the set of genres that a model, and so an index, knows."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from genre_rerank.errors import ModelError, PreferenceError
from genre_rerank.glossary import PHRASE_LISTS, USUAL, USUAL_FAMILIES, Meaning


@dataclass(frozen=True)
class Palette:
    genres: tuple[str, ...]
    """The top level: what a page's `genre` can be."""
    multilabel: bool = False
    families: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """The subgenres of each genre that has some."""
    glossary: Mapping[str, Meaning] = field(default_factory=dict, compare=False)
    """The owner's own meanings. Each adds to the name's usual meaning, if it has one."""

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Palette":
        families = {name: tuple(members) for name, members in saved.get("families", {}).items()}
        glossary = {name: _meaning(parts) for name, parts in saved.get("glossary", {}).items()}
        return cls(tuple(saved["genres"]), saved["multilabel"], families, glossary)

    def to_json(self) -> dict[str, Any]:
        """As model files, embedded indexes and servers' mappings all store it."""
        return {
            "genres": list(self.genres),
            "multilabel": self.multilabel,
            "families": {name: list(members) for name, members in self.families.items()},
            "glossary": {name: asdict(meaning) for name, meaning in self.glossary.items()},
        }

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every genre, each followed by its subgenres: the keys of a page's scores."""
        return tuple(name for genre in self.genres for name in (genre, *self.subgenres(genre)))

    def subgenres(self, genre: str) -> tuple[str, ...]:
        return self.families.get(genre, ())

    def genre_of(self, name: str) -> str:
        """A subgenre's family. A genre is its own."""
        return next((genre for genre in self.families if name in self.families[genre]), name)

    def holds(self, other: "Palette") -> bool:
        """Whether an index with the other palette can grow into this one.

        A genre cannot become a subgenre: its stored pages would be in no family.
        """
        keeps_names = set(other.names) <= set(self.names) and set(other.genres) <= set(self.genres)
        return self.multilabel == other.multilabel and keeps_names

    def meaning(self, name: str) -> Meaning:
        return self.glossary.get(name, Meaning()).over(USUAL.get(name.casefold(), Meaning()))

    def description(self, name: str) -> str:
        return self.meaning(name).description

    def with_glossary(self, glossary: Mapping[str, Meaning]) -> "Palette":
        """This palette with its owner's meanings for some of its genres."""
        names = [self.resolve(name) for name in glossary]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ModelError(f"the glossary has the genre {twice[0]!r} twice")
        added = dict(zip(names, glossary.values(), strict=True))
        palette = replace(self, glossary={**self.glossary, **added})
        for name, meaning in palette.glossary.items():
            for alias in meaning.aliases:
                if (other := palette.resolve(alias)) != name:
                    raise ModelError(f"{alias!r} cannot be an alias of {name!r}: it is {other!r}")
        return palette

    def resolve(self, name: str) -> str:
        """The palette's own spelling of a genre, a subgenre, or an alias of either."""
        wanted = name.strip().casefold()
        if found := self._own_spellings.get(wanted) or self._usual_aliases.get(wanted):
            return found
        suggestions = self._stand_ins | self._usual_aliases | self._own_spellings
        meant = get_close_matches(wanted, suggestions, n=1)
        hint = f"; did you mean {suggestions[meant[0]]!r}?" if meant else "."
        raise PreferenceError(f"unknown genre {name!r}{hint} The genres are: {self}")

    def name_for(self, usual: str) -> str | None:
        """What this palette calls a usual genre, if it has it under its name or an alias."""
        names = map(self._own_spellings.get, (usual, *USUAL[usual].aliases))
        return next(filter(None, names), None)

    def stand_in(self, usual: str) -> str | None:
        """Where a usual genre's pages go in this palette: to that genre, or else its family."""
        families = [family for family, members in USUAL_FAMILIES.items() if usual in members]
        return next(filter(None, map(self.name_for, (usual, *families))), None)

    @cached_property
    def _own_spellings(self) -> dict[str, str]:
        """The names and their owner's aliases, which come before any usual alias."""
        aliases = {alias: name for name, own in self.glossary.items() for alias in own.aliases}
        spellings = aliases | {name: name for name in self.names}
        return {spelling.casefold(): name for spelling, name in spellings.items()}

    @cached_property
    def _usual_aliases(self) -> dict[str, str]:
        usual = (name for name in self.names if name.casefold() in USUAL)
        return {alias: name for name in usual for alias in USUAL[name.casefold()].aliases}

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        return {
            spelling: name
            for usual, meaning in USUAL.items()
            if (name := self.stand_in(usual))
            for spelling in (usual, *meaning.aliases)
        }

    def __str__(self) -> str:
        members = {genre: f" ({', '.join(names)})" for genre, names in self.families.items()}
        return ", ".join(genre + members.get(genre, "") for genre in self.genres)


def _meaning(saved: Mapping[str, Any]) -> Meaning:
    phrases = {part: tuple(saved.get(part, ())) for part in PHRASE_LISTS}
    return Meaning(saved["description"], **phrases)
