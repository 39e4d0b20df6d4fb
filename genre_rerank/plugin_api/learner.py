"""A learner fits on the feature blocks, keeps arrays, and predicts from them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.plugin_api.component import Component
from genre_rerank.plugin_api.rows import SparseRow, SparseRows


@dataclass(frozen=True)
class TrainingSet:
    matrix: Any
    """A SciPy CSR array: a row for each page, the blocks side by side."""
    targets: Mask
    """Pages by genres. A row has one true value, or several if `multilabel`."""
    blocks: dict[str, slice]
    """Each featurizer's columns, which follow the order of its keys."""
    genres: tuple[str, ...]
    multilabel: bool
    seed: int
    also: Mask
    """Pages by genres: a second genre that fits a page almost as well."""
    weights: Floats
    """How much each row should count: less for a further form of a page."""

    def subset(self, rows: Ints | Mask) -> "TrainingSet":
        by_row = ("matrix", "targets", "also", "weights")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_row})


class Learner(Component):
    """Subclass this and write `fit` and `predict`. The library calibrates the scores."""

    def fit(self, data: TrainingSet) -> None:
        """Fill `self.state`. Import scikit-learn here, so that classifying need not."""
        raise NotImplementedError

    def predict(self, row: SparseRow) -> Floats:
        """A score for each genre, from `self.state` alone. The row's keys are matrix columns.

        It may give several sets of scores, one after another, for the calibration to combine.
        """
        raise NotImplementedError

    def batch(self, rows: SparseRows) -> Floats:
        """Rows by genres. Write it if many rows at once are cheaper than `predict` on each."""
        return np.array([self.predict(row) for row in rows])

    def contributions(self, row: SparseRow, genre: int) -> Floats:
        """How far each of the row's features lifts a genre above the average of all genres."""

        def lead(values: Floats) -> float:
            scores = self.predict(SparseRow(row.keys, values))
            return float(scores[genre] - scores.mean())

        whole, places = lead(row.values), np.arange(len(row.keys))
        return np.array([whole - lead(row.values * (places != place)) for place in places])
