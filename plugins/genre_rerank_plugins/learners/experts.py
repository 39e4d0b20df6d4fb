"""A logistic regression for each group of featurizers, whose scores the calibration combines.

In one model, thousands of words fit the training pages before the URL or the markup is learnt.
Apart, each expert learns all that its features can tell, and is weighed on pages it has not seen.
"""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from genre_rerank import Floats, Ints, Learner, SparseRow, TrainingSet, hookimpl

SHARE_OF_ALSO = 0.3
BALANCE = 0.4  # from 0, where every page counts alike, to 1, where every genre does
PRIOR_PAGES = 10
FOCUS = 0.7  # from 0, where every feature is learnt at one pace
LEAST_STEPS = 1000


class Experts(Learner):
    """A logistic regression for each group of featurizers."""

    name = "experts"
    defaults: ClassVar[dict[str, Any]] = {"groups": [], "epochs": 4, "rate": 5.0}
    """A featurizer that is in no group is an expert by itself."""

    def fit(self, data: TrainingSet) -> None:
        self.state = {"experts": self._expert_of_each_column(data.blocks)}
        weights = self._descend(data)
        # Eight bits are enough, and leave most weights at 0, which compresses well.
        scale = (float(np.abs(weights).max()) or 1.0) / np.iinfo(np.int8).max
        self.state |= {"weights": (weights / scale).round().astype(np.int8), "scale": scale}

    def predict(self, row: SparseRow) -> Floats:
        weights = self.state["weights"].take(row.keys, axis=0).astype(np.float32)
        return np.asarray((self._by_expert(row) @ weights).ravel() * self.state["scale"])

    def contributions(self, row: SparseRow, genre: int) -> Floats:
        weights = self.state["weights"][row.keys] * self.state["scale"]
        return np.asarray(row.values * (weights[:, genre] - weights.mean(axis=1)))

    def _descend(self, data: TrainingSet) -> Floats:
        """Stochastic gradient descent, with steps that shrink to nothing."""
        matrix, (pages, genres) = data.matrix, data.targets.shape
        wanted, importance = _soft_targets(data), _importance(data)
        paces = _paces(data)
        chance = np.random.default_rng(data.seed)
        epochs = max(self.settings["epochs"], LEAST_STEPS // pages)
        order = np.concatenate([chance.permutation(pages) for _ in range(epochs)])
        steps = np.linspace(self.settings["rate"], 0, len(order)) * importance[order]
        weights, edges = np.zeros((matrix.shape[1], genres), np.float32), matrix.indptr.tolist()
        for page, step in zip(order.tolist(), steps.tolist(), strict=True):
            span = slice(edges[page], edges[page + 1])
            columns = matrix.indices[span].astype(np.intp)
            inputs = self._by_expert(SparseRow(columns, matrix.data[span]))
            own = weights.take(columns, axis=0)
            odds = np.exp((inputs @ own).clip(-30, 30))
            predicted = odds / (1 + odds if data.multilabel else odds.sum(axis=1, keepdims=True))
            own += (inputs * paces.take(columns)).T @ ((wanted[page] - predicted) * step)
            weights[columns] = own
        return weights

    def _by_expert(self, row: SparseRow) -> Floats:
        """Experts by the row's features: each has its own values, and 0 for the others."""
        return np.asarray((self.state["experts"].take(row.keys) == self._numbers) * row.values)

    @cached_property
    def _numbers(self) -> Ints:
        experts = self.state["experts"]
        return np.arange(experts.max() + 1, dtype=experts.dtype)[:, np.newaxis]

    def _expert_of_each_column(self, blocks: dict[str, slice]) -> Ints:
        leaders = {name: group[0] for group in self.settings["groups"] for name in group}
        widths = {name: span.stop - span.start for name, span in blocks.items()}
        widths = {name: width for name, width in widths.items() if width}
        experts = np.unique([leaders.get(name, name) for name in widths], return_inverse=True)[1]
        return experts.astype(np.uint8).repeat(list(widths.values()))


def _soft_targets(data: TrainingSet) -> Floats:
    if data.multilabel:
        return data.targets.astype(np.float32)
    shares = data.targets * (1 - SHARE_OF_ALSO) + data.also * SHARE_OF_ALSO
    return np.asarray(shares / shares.sum(axis=1, keepdims=True), np.float32)


def _importance(data: TrainingSet) -> Floats:
    """Pages of rare genres count for more."""
    importance = (data.targets * data.targets.sum(axis=0).clip(1) ** -BALANCE).max(axis=1)
    return np.asarray(data.weights * importance / importance.mean())


def _paces(data: TrainingSet) -> Floats:
    """A feature that keeps to a few genres is learnt faster than one that is everywhere."""
    matrix, genres = data.matrix, len(data.genres)
    counts = np.zeros((genres, matrix.shape[1]), np.float32)
    for page, genre in zip(*data.targets.nonzero(), strict=True):
        columns = matrix.indices[matrix.indptr[page] : matrix.indptr[page + 1]]
        counts[genre, columns] += data.weights[page] ** 2
    paces = np.ones(matrix.shape[1], np.float32)
    for span in data.blocks.values():
        own = counts[:, span]
        if total := own.sum():
            usual = (own.sum(axis=1, keepdims=True) + 1) / (total + genres)
            shares = (own + PRIOR_PAGES * usual) / (own.sum(axis=0) + PRIOR_PAGES)
            pace = ((shares * np.log(shares / usual)).sum(axis=0) + 0.02) ** FOCUS
            paces[span] = pace / np.average(pace, weights=own.sum(axis=0))
    return paces


@hookimpl
def register_learners() -> list[type[Learner]]:
    return [Experts]
