"""The core of reranking: scores and genre results in, an order out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.model.result import Result
from genre_rerank.search.formula import Formula
from genre_rerank.search.weights import number

_LOWEST_SHIFTED = 0.1


class Placed(NamedTuple):
    position: int
    """Where the hit was in the list given."""
    score: float


def order(
    preference: Formula, scores: Sequence[float | None], results: Sequence[Result]
) -> list[Placed]:
    probabilities = {
        genre: np.array([result.scores.get(genre, 0.0) for result in results])
        for genre in (*preference.prefer, *preference.avoid)
    }
    final = _topical(scores) * preference.factor(probabilities)
    best_first = np.argsort(-final, kind="stable").tolist()
    return [Placed(i, float(final[i])) for i in best_first if preference.admits(results[i].labels)]


def _topical(scores: Sequence[float | None]) -> Floats:
    """Scores that can be multiplied: none negative, not all zero, and in the same order."""
    if None in scores:
        return 1 / (60.0 + np.arange(1, len(scores) + 1))  # only ranks are known: fuse by rank
    values = np.array([number(score, "a hit's score") for score in scores])
    if not len(values) or (values.min() >= 0 and values.any()):
        return values
    below_best = (values.max() - values) / (np.ptp(values) or 1.0)
    return np.asarray(1 - (1 - _LOWEST_SHIFTED) * below_best)
