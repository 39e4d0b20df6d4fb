"""The exact top hits by topic times genre, from an engine that ranks by topic alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tantivy import DocAddress, Query

from genre_rerank import Preference
from genre_rerank_tools.engines.embedded.queries import Queries, any_of, filtered
from genre_rerank_tools.engines.embedded.reading import Reader

_ROOM_FOR_TIES = 30
_ROOM_FOR_A_RARE_GENRE = 300
_GROWTH = 3
_SIGNIFICANT_BITS = 15


class Ranked(NamedTuple):
    score: float
    topical: float
    address: DocAddress


class Ranker:
    def __init__(self, reader: Reader, queries: Queries, preference: Preference) -> None:
        self._searcher, self._layout = reader.searcher, reader.layout
        self._queries, self._preference = queries, preference

    def top(self, query: Query, count: int) -> list[Ranked]:
        """No factor exceeds 1, so a page below the window scores at most the window's last topical
        score. Until that rules them all out, look again at the pages whose factor could suffice.
        """
        window = count + _ROOM_FOR_TIES
        if self._preference.weighs:
            window = _GROWTH * count + _ROOM_FOR_A_RARE_GENRE
        best: list[Ranked] = []
        candidates = query
        while hits := self._searcher.search(candidates, window, count=False).hits:
            topical = _rounded([score for score, _ in hits])
            best = _merged(best, self._best_of(topical, [at for _, at in hits], count))[:count]
            if len(hits) < window or best[-1].score >= topical[-1]:
                break
            candidates = filtered(query, self._factor_above(best[-1].score / topical[-1]))
            window *= _GROWTH
        return best

    def _best_of(
        self, topical: NDArray[np.float64], addresses: list[DocAddress], count: int
    ) -> list[Ranked]:
        """The best `count`, and all that tie with the last of them, in no order."""
        probabilities = {
            genre: np.array(self._searcher.fast_field_values(self._layout.column(genre), addresses))
            for genre in (*self._preference.prefer, *self._preference.avoid)
        }
        scores = topical * self._preference.factor(probabilities)
        least = np.sort(scores)[-count:][0]
        kept = np.flatnonzero(scores >= least)
        columns = scores[kept].tolist(), topical[kept].tolist(), [addresses[n] for n in kept]
        return [Ranked(*row) for row in zip(*columns, strict=True)]

    def _factor_above(self, least: float) -> list[Query]:
        """Filters that every page with a factor over `least` passes."""
        lowest, highest = self._preference.bounds(least)
        between = self._queries.score_between
        filters = [between(genre, 0.0, high) for genre, high in highest.items()]
        if lowest:
            filters.append(any_of(between(genre, low, low + 1) for genre, low in lowest.items()))
        return filters


def _rounded(scores: list[float]) -> NDArray[np.float64]:
    """A sum's last bits depend on the query plan. Without them, ties keep their order."""
    fractions, exponents = np.frexp(scores)
    kept = np.rint(np.ldexp(fractions, _SIGNIFICANT_BITS))
    return np.asarray(np.ldexp(kept, exponents - _SIGNIFICANT_BITS))


def _merged(first: list[Ranked], second: list[Ranked]) -> list[Ranked]:
    """Each page once, the best first. Ties go by their place in the index, as tantivy's do."""
    pages = {(hit.address.segment_ord, hit.address.doc): hit for hit in first + second}
    places = sorted(pages, key=lambda place: (-pages[place].score, -pages[place].topical, place))
    return [pages[place] for place in places]
