"""Picks the pages most worth labelling."""

import heapq
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from genre_rerank import Palette, Result, site_of
from genre_rerank_tools.sources.entry import Entry

SHORTLIST = 10  # times the number wanted, to leave a choice of sites


class Candidate(NamedTuple):
    entry: Entry
    title: str
    result: Result
    likeliest: list[str]
    """The two likeliest labels at the finest level."""
    margin: float
    """Small where the model is unsure."""

    @classmethod
    def of(cls, entry: Entry, title: str, result: Result, palette: Palette) -> "Candidate":
        scores = result.scores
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
        return cls(entry, title, result, likeliest, margin)

    @property
    def site(self) -> str:
        """A page with no URL is a site of its own, as in training."""
        return self.entry.site or site_of(self.entry.page.url) or self.entry.page.id


def most_worth_labelling(candidates: Iterable[Candidate], wanted: int) -> list[Candidate]:
    """The least certain pages, a site at a time, since one site's pages teach much the same."""
    shortlist = heapq.nsmallest(SHORTLIST * wanted, candidates, key=lambda each: each.margin)
    seen = Counter[str]()

    def turn(candidate: Candidate) -> int:
        seen[candidate.site] += 1
        return seen[candidate.site]

    return sorted(shortlist, key=turn)[:wanted]
