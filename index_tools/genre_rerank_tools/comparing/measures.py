"""How good each ranking is, and how sure a difference between two sets of them is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import ir_measures
import numpy as np
from scipy import stats

from genre_rerank import Floats
from genre_rerank_tools.comparing.judged import JudgedQuery

DEPTH = 10
CONFIDENCE = 0.95


class Measures(NamedTuple):
    """A value for each query."""

    ndcg: Floats
    reciprocal_rank: Floats


@dataclass(frozen=True)
class Estimate:
    mean: float
    interval: tuple[float, float] | None
    """None if there is only one topic."""

    def __format__(self, specification: str) -> str:
        ends = [format(end, specification) for end in self.interval or ()]
        return format(self.mean, specification) + (f" ({' to '.join(ends)})" if ends else "")


def measure(
    queries: Sequence[JudgedQuery], rankings: Sequence[Sequence[str]], depth: int = DEPTH
) -> Measures:
    """`rankings` has the ids of each query's hits, the best first."""
    qrels = {str(number): dict(query.grades) for number, query in enumerate(queries)}
    # Scores from the ranks, since the evaluator would break ties in its own way.
    run = {
        str(number): {id: float(depth - rank) for rank, id in enumerate(dict.fromkeys(ids[:depth]))}
        for number, ids in enumerate(rankings)
    }
    values = {each: np.zeros(len(queries)) for each in (ir_measures.nDCG @ depth, ir_measures.RR)}
    for metric in ir_measures.iter_calc(list(values), qrels, run):
        values[metric.measure][int(metric.query_id)] = metric.value
    return Measures(*values.values())


def estimate(queries: Sequence[JudgedQuery], values: Floats) -> Estimate:
    """The mean, with a t interval. Queries with the same words are one topic, and vary together."""
    _, topics = np.unique([query.text for query in queries], return_inverse=True)
    mean, count = float(values.mean()), int(topics.max()) + 1
    if count < 2:
        return Estimate(mean, None)
    deviations = np.bincount(topics, weights=values - mean)
    standard_error = np.sqrt(count / (count - 1) * np.sum(deviations**2)) / len(values)
    margin = float(standard_error * stats.t.ppf((1 + CONFIDENCE) / 2, count - 1))
    return Estimate(mean, (mean - margin, mean + margin))
