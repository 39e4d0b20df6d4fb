"""The exact top hits by topic times genre, from an engine that ranks by topic alone."""

from typing import NamedTuple

import numpy as np
import tantivy
from tantivy import FieldType, Occur, Query

from genre_rerank import Preference
from genre_rerank_tools.engines.embedded.folder import Manifest

# Scores can differ in their last bit between query plans. Pages within one step come from the
# same plan, so even tied hits keep their places.
_STEP = 100
_SLACK = 1 - 1e-9


class Ranked(NamedTuple):
    score: float
    topical: float
    address: tantivy.DocAddress


def filtered(query: Query, musts: list[Query], must_nots: list[Query]) -> Query:
    clauses = [(Occur.Must, Query.const_score_query(each, 0.0)) for each in musts]
    clauses += [(Occur.MustNot, each) for each in must_nots]
    return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query


def any_of(queries: list[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


class Ranker:
    def __init__(
        self,
        searcher: tantivy.Searcher,
        schema: tantivy.Schema,
        manifest: Manifest,
        wish: Preference,
    ) -> None:
        self._searcher, self._schema, self._manifest, self._wish = searcher, schema, manifest, wish

    def top(self, query: Query, count: int) -> list[Ranked]:
        """No factor exceeds 1, so a page below the window scores at most the window's last topical
        score. Until that rules them all out, look again at the pages whose factor could suffice.
        """
        count += -count % _STEP
        window = count * (3 if self._wish.prefer or self._wish.avoid else 1)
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
            candidates = filtered(query, self._factor_above(best[-1].score / hits[-1][0]), [])
            window *= 3

    def _scored(self, hits: list[tuple[float, tantivy.DocAddress]]) -> list[Ranked]:
        addresses = [address for _, address in hits]
        scores = {
            genre: np.array(
                self._searcher.fast_field_values(self._manifest.column(genre), addresses)
            )
            for genre in (*self._wish.prefer, *self._wish.avoid)
        }
        finals = np.array([topical for topical, _ in hits]) * self._wish.factor(scores)
        return [Ranked(final, *hit) for final, hit in zip(finals.tolist(), hits, strict=True)]

    def _factor_above(self, least: float) -> list[Query]:
        """Filters that every page with a factor over `least` passes."""
        wish = self._wish
        filters = [self._range(genre, 0.0, wish.floor / least / _SLACK) for genre in wish.avoid]
        if wish.prefer and least >= wish.floor * _SLACK:
            lowest = {g: least * wish.saturation / w * _SLACK for g, w in wish.prefer.items()}
            filters.append(any_of([self._range(g, low, low + 1) for g, low in lowest.items()]))
        return filters

    def _range(self, genre: str, low: float, high: float) -> Query:
        column = self._manifest.column(genre)
        return Query.range_query(self._schema, column, FieldType.Float, low, high)
