"""The base of the genetic algorithm and its baselines: one genre against the rest."""

from typing import Any

import numpy as np

from genre_rerank import Floats, Learner, Mask, SparseRow, TrainingSet


class Detectors(Learner):
    """A detector for each genre, on the terms that `min_df` or more of that genre's pages have.

    Of two genres only the rarer gets one, as in the paper, and the other is its opposite.
    """

    defaults = {"min_df": 41}

    def fit_detector(self, pages: Floats, positive: Mask, seed: int) -> dict[str, Any]:
        raise NotImplementedError

    def detect(self, detector: dict[str, Any], page: Floats) -> float:
        """Above 0 for a page of the genre."""
        raise NotImplementedError

    def fit(self, data: TrainingSet) -> None:
        sizes = data.targets.sum(axis=0)
        opposed = len(sizes) == 2 and not data.multilabel
        detectors = []
        for genre in [int(sizes.argmin())] if opposed else range(len(sizes)):
            positive = data.targets[:, genre]
            frequency = (data.matrix[positive] != 0).sum(axis=0)
            # A small genre cannot reach the paper's threshold.
            least = max(1, min(self.settings["min_df"], sizes[genre] // 4, frequency.max()))
            if len(columns := np.flatnonzero(frequency >= least)) and not positive.all():
                fitted = self.fit_detector(data.matrix[:, columns].toarray(), positive, data.seed)
                detectors.append({"genre": genre, "columns": columns, **fitted})
        self.state = {"detectors": detectors, "opposed": opposed, "genres": len(sizes)}

    def predict(self, row: SparseRow) -> Floats:
        scores = np.full(self.state["genres"], 0.0 if self.state["opposed"] else -1.0)
        for detector in self.state["detectors"]:
            columns = detector["columns"]
            places = np.searchsorted(columns, row.keys)
            known = columns.take(places, mode="clip") == row.keys
            page = SparseRow(places[known], row.values[known]).dense(len(columns))
            scores[detector["genre"]] = self.detect(detector, page)
        return scores
