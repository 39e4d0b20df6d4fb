"""The exact top hits by topic times genre, from an engine that ranks by topic alone."""

from typing import NamedTuple

import numpy as np
from tantivy import DocAddress, Query

from genre_rerank import Preference
from genre_rerank_tools.engines.embedded.queries import Queries, any_of, filtered
from genre_rerank_tools.engines.embedded.reading import Reader

# Scores can differ in their last bit between query plans. Pages within one step come from the
# same plan, so even tied hits keep their places.
_STEP = 100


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
        count += -count % _STEP
        window = count * (3 if self._preference.prefer or self._preference.avoid else 1)
        seen: dict[tuple[int, int], Ranked] = {}
        candidates = query
        while True:
            hits = self._searcher.search(candidates, window, count=False).hits
            fresh = {(a.segment_ord, a.doc): (topical, a) for topical, a in hits}
            fresh = {place: hit for place, hit in fresh.items() if place not in seen}
            seen |= zip(fresh, self._scored(list(fresh.values())), strict=True)
            order = sorted(
                seen, key=lambda place: (-seen[place].score, -seen[place].topical, place)
            )
            best = [seen[place] for place in order[:count]]
            if len(hits) < window or best[-1].score >= hits[-1][0]:
                return best
            candidates = filtered(query, self._factor_above(best[-1].score / hits[-1][0]))
            window *= 3

    def _scored(self, hits: list[tuple[float, DocAddress]]) -> list[Ranked]:
        addresses = [address for _, address in hits]
        scores = {
            genre: np.array(self._searcher.fast_field_values(self._layout.column(genre), addresses))
            for genre in (*self._preference.prefer, *self._preference.avoid)
        }
        finals = np.array([topical for topical, _ in hits]) * self._preference.factor(scores)
        return [Ranked(final, *hit) for final, hit in zip(finals.tolist(), hits, strict=True)]

    def _factor_above(self, least: float) -> list[Query]:
        """Filters that every page with a factor over `least` passes."""
        lowest, highest = self._preference.bounds(least)
        between = self._queries.score_between
        filters = [between(genre, 0.0, high) for genre, high in highest.items()]
        if lowest:
            filters.append(any_of(between(genre, low, low + 1) for genre, low in lowest.items()))
        return filters
