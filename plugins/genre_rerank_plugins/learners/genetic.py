"""Hedayati's classifier: the cosine with an evolved weight vector, against a threshold."""

from typing import Any

import numpy as np

from genre_rerank import Floats, Learner, Mask, hookimpl
from genre_rerank_plugins.algorithms.evolution import Evolution, unit_rows
from genre_rerank_plugins.learners.detectors import Detectors


class Genetic(Detectors):
    """Term weights evolved by a genetic algorithm."""

    name = "genetic"
    defaults = Detectors.defaults | {"improved": True, "population": 30, "generations": 400}

    def fit_detector(self, pages: Floats, positive: Mask, seed: int) -> dict[str, Any]:
        random, settings = np.random.default_rng(seed), self.settings
        evolution = Evolution(unit_rows(pages), positive, random, settings["improved"])
        weights, threshold = evolution.run(settings["population"], settings["generations"])
        return {"weights": weights, "threshold": threshold}

    def detect(self, detector: dict[str, Any], page: Floats) -> float:
        return float(unit_rows(page) @ detector["weights"] - detector["threshold"])


@hookimpl
def register_learners() -> list[type[Learner]]:
    return [Genetic]
