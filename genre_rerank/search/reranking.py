"""The core of reranking: scores and genre results in, an order out.

BM25, cosine, rank-fused and cross-encoder scores have nothing in common but the order that they
give. So the factor multiplies a score made from each hit's rank, and one strength suits them all.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.model.result import Result
from genre_rerank.search.formula import Formula
from genre_rerank.search.weights import number

_RANK_CONSTANT = 60


class Placed(NamedTuple):
    position: int
    """Where the hit was in the list given."""
    score: float


def order(
    preference: Formula, scores: Sequence[float | None], results: Sequence[Result]
) -> list[Placed]:
    final = np.array([np.nan if s is None else number(s, "a hit's score") for s in scores])
    if (preference.weighs and preference.strength) or np.isnan(final).any():
        probabilities = {
            genre: np.array([result.scores.get(genre, 0.0) for result in results])
            for genre in (*preference.prefer, *preference.avoid)
        }
        final = _topical(final) * preference.factor(probabilities)
    best_first = np.argsort(-final, kind="stable").tolist()
    return [Placed(i, float(final[i])) for i in best_first if preference.admits(results[i].labels)]


def _topical(scores: Floats) -> Floats:
    """Falls from the best score, or from 1 if none is positive, about as BM25's scores do."""
    best = np.nanmax(scores, initial=0) or 1.0
    return np.asarray(best * np.sqrt(_RANK_CONSTANT / (_RANK_CONSTANT + _ranks(scores))))


def _ranks(scores: Floats) -> Ints:
    """From 0. Equal scores share a rank, and a hit with no score keeps its place in the list."""
    ranks = np.arange(len(scores))
    places = np.flatnonzero(~np.isnan(scores))
    negated = -scores[places]
    ranks[places] = places[np.searchsorted(np.sort(negated), negated)]
    return ranks
