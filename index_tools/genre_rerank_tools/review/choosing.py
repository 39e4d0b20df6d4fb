"""Picks the pages most worth labelling."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genre_rerank import GenreModel, Palette, Result, site_of
from genre_rerank_tools.sources.entry import Entry

SHORTLIST = 10  # times the number wanted, to leave a choice of sites
ROWS_PER_WALL = 10  # most walls really are walls, so they get one row in this many
LEAST_WALL_LENGTH = 100  # characters: a shorter page is no real one, whatever it is called


class Guess(NamedTuple):
    title: str
    result: Result
    length: int = 0
    """Of the page's text, if it got no genre."""


def guess(model: GenreModel, entries: list[Entry]) -> list[Guess]:
    """A worker's task."""
    pages = [entry.load() for entry in entries]
    titles = [page.title for page in pages]  # which parses each page, for the model too
    return [
        Guess(title, result, 0 if result.genre or result.failed else len(page.text))
        for page, title, result in zip(pages, titles, model.classify(pages), strict=True)
    ]


class Candidate(NamedTuple):
    entry: Entry
    guess: Guess
    likeliest: list[str]
    """The two likeliest labels at the finest level; none for a page taken for a wall."""
    certainty: float
    """Small where the model is unsure. A wall has no scores, but a long one is a doubtful one."""

    @classmethod
    def of(cls, entry: Entry, guess: Guess, palette: Palette) -> "Candidate | None":
        if not guess.result.genre:
            is_long = guess.length >= LEAST_WALL_LENGTH
            return cls(entry, guess, [], 1 / guess.length) if is_long else None
        scores = guess.result.scores
        # Of a family's score, only what its subgenres leave is a rival to them.
        own = {
            name: scores[name] - sum(scores[member] for member in palette.subgenres(name))
            for name in palette.names
        }
        likeliest = heapq.nlargest(2, own, key=own.__getitem__)
        if palette.multilabel:
            margin = min(abs(score - 0.5) for score in scores.values())
        else:
            margin = own[likeliest[0]] - own[likeliest[-1]]
        return cls(entry, guess, likeliest, margin)

    @property
    def site(self) -> str:
        """A page with no URL is a site of its own, as in training."""
        return self.entry.site or site_of(self.entry.page.url) or self.entry.page.id


def most_worth_labelling(candidates: Iterable[Candidate], wanted: int) -> list[Candidate]:
    """The least certain pages, and then a few of those that were taken for walls."""
    judged, walls = _Shortlist(SHORTLIST * wanted), _Shortlist(SHORTLIST * wanted)
    for candidate in candidates:
        (judged if candidate.guess.result.genre else walls).add(candidate)
    pages = list(judged)
    rows_for_walls = max(round(wanted / ROWS_PER_WALL), wanted - len(pages))
    chosen_walls = list(walls)[:rows_for_walls]
    return pages[: wanted - len(chosen_walls)] + chosen_walls


class _Shortlist:
    """Keeps the least certain of any number of candidates."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._candidates: list[Candidate] = []

    def add(self, candidate: Candidate) -> None:
        self._candidates.append(candidate)
        if len(self._candidates) > 1.5 * self._size:
            self._trim()

    def __iter__(self) -> Iterator[Candidate]:
        """A site at a time, since one site's pages teach much the same."""
        seen = Counter[str]()

        def turn(candidate: Candidate) -> int:
            seen[candidate.site] += 1
            return seen[candidate.site]

        self._trim()
        return iter(sorted(self._candidates, key=turn))

    def _trim(self) -> None:
        self._candidates.sort(key=lambda candidate: candidate.certainty)
        del self._candidates[self._size :]
