"""A baseline for the genetic algorithm, on the same terms."""

from typing import Any

import numpy as np

from genre_rerank import Floats, Learner, Mask, hookimpl
from genre_rerank_plugins.algorithms.evolution import unit_rows
from genre_rerank_plugins.learners.detectors import Detectors


class NearestNeighbours(Detectors):
    """A vote of the nearest training pages, by cosine."""

    name = "knn"
    defaults = Detectors.defaults | {"neighbours": 5}

    def fit_detector(self, pages: Floats, positive: Mask, seed: int) -> dict[str, Any]:
        return {"pages": unit_rows(pages), "positive": positive}

    def detect(self, detector: dict[str, Any], page: Floats) -> float:
        nearest = np.argsort(-(detector["pages"] @ page), kind="stable")
        return float(detector["positive"][nearest[: self.settings["neighbours"]]].mean() - 0.5)


@hookimpl
def register_learners() -> list[type[Learner]]:
    return [NearestNeighbours]
