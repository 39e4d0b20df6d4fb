"""Judged queries, run with and without their preferences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from genre_rerank import Palette, Preference, PreferenceError
from genre_rerank_tools.comparing.judged import JudgedQuery
from genre_rerank_tools.comparing.measures import DEPTH, Estimate, Measures, estimate, measure
from genre_rerank_tools.comparing.searchers import Searcher
from genre_rerank_tools.engines.search import with_inferred
from genre_rerank_tools.errors import EngineError

STRENGTHS = (0.2, 0.4, 0.6, 0.8, 1.0)
_CHANGES_SHOWN = 5

Plan: TypeAlias = Callable[[JudgedQuery], tuple[str, Preference]]
"""The words to search for, and the preference to search with, for each query."""


@dataclass(frozen=True)
class Row:
    ranking: str
    ndcg: float
    mrr: float
    ndcg_gain: Estimate
    """Over no preference, paired by query."""
    mrr_gain: Estimate


@dataclass(frozen=True)
class Change:
    query: str
    prefer: tuple[str, ...]
    ndcg_before: float
    ndcg_after: float


@dataclass(frozen=True)
class Report:
    queries: int
    with_preference: int
    depth: int
    rows: list[Row]
    """The first is for no preference."""
    gains: list[Change]
    """The queries that gain most at the strength given."""
    losses: list[Change]


@dataclass(frozen=True)
class Comparison:
    queries: Sequence[JudgedQuery]
    searcher: Searcher
    depth: int = DEPTH

    def run(self, plan: Plan) -> Measures:
        return measure(self.queries, self._rankings(plan), self.depth)

    def report(self, preference: Preference, palette: Palette, infers: bool = False) -> Report:
        """A query's own genres replace those that `preference` prefers."""

        def plan_at(strength: float) -> Plan:
            return lambda query: _planned(
                query, preference.replace(strength=strength), palette, infers
            )

        def filtering(query: JudgedQuery) -> tuple[str, Preference]:
            words, preferring = plan(query)
            return words, _as_filter(preferring)

        plan = plan_at(preference.strength)
        with_preference = sum(bool(plan(query)[1].genres) for query in self.queries)
        if not with_preference:
            raise PreferenceError(
                "no query has a preference; give one with --prefer or --avoid, add a `genre` "
                "column to the queries, or try --infer"
            )
        plain = self._plain_run()
        strengths = sorted({*STRENGTHS, preference.strength})
        runs = {f"strength {each:g}": self.run(plan_at(each)) for each in strengths}
        runs = {"no preference": plain, **runs, "as a filter": self.run(filtering)}
        rows = [self._row(name, run, plain) for name, run in runs.items()]
        gains, losses = self._changes(plan, plain, runs[f"strength {preference.strength:g}"])
        return Report(len(self.queries), with_preference, self.depth, rows, gains, losses)

    def _rankings(self, plan: Plan) -> list[list[str]]:
        return [self._ranking(query, plan) for query in self.queries]

    def _ranking(self, query: JudgedQuery, plan: Plan) -> list[str]:
        """A hit is named by its URL if that is how it was judged."""
        hits = self.searcher(*plan(query), self.depth)
        return [hit.url if hit.url and hit.url in query.grades else hit.id for hit in hits]

    def _plain_run(self) -> Measures:
        rankings = self._rankings(lambda query: (query.text, Preference()))
        judged = {page for query in self.queries for page in query.grades}
        found = [page for ranking in rankings for page in ranking]
        if judged.isdisjoint(found):
            hits = f"hits have ids such as {found[0]!r}" if found else "no query finds anything"
            raise EngineError(f"no hit is among the judged pages, such as {min(judged)!r}: {hits}")
        return measure(self.queries, rankings, self.depth)

    def _row(self, name: str, run: Measures, plain: Measures) -> Row:
        return Row(
            name,
            float(run.ndcg.mean()),
            float(run.reciprocal_rank.mean()),
            estimate(self.queries, run.ndcg - plain.ndcg),
            estimate(self.queries, run.reciprocal_rank - plain.reciprocal_rank),
        )

    def _changes(
        self, plan: Plan, plain: Measures, run: Measures
    ) -> tuple[list[Change], list[Change]]:
        changes = [
            Change(query.text, tuple(plan(query)[1].prefer), before, after)
            for query, before, after in zip(
                self.queries, plain.ndcg.tolist(), run.ndcg.tolist(), strict=True
            )
        ]
        changes.sort(key=lambda change: change.ndcg_before - change.ndcg_after)
        gains = [change for change in changes if change.ndcg_after > change.ndcg_before]
        losses = [change for change in reversed(changes) if change.ndcg_after < change.ndcg_before]
        return gains[:_CHANGES_SHOWN], losses[:_CHANGES_SHOWN]


def _planned(
    query: JudgedQuery, preference: Preference, palette: Palette, infers: bool
) -> tuple[str, Preference]:
    if query.genres:
        preference = preference.replace(prefer=Preference.weights(query.genres))
    words = query.text
    if infers:
        words, preference, _ = with_inferred(words, preference, palette)
    return words, preference.checked(palette)


def _as_filter(preference: Preference) -> Preference:
    return preference.replace(
        prefer=(),
        avoid=(),
        only=preference.prefer or preference.only,
        without=(*preference.without, *preference.avoid),
    )
