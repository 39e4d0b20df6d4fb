"""A baseline for the genetic algorithm, on the same terms."""

from typing import Any

import numpy as np

from genre_rerank import Floats, Learner, Mask, hookimpl
from genre_rerank_plugins.learners.detectors import Detectors


class NaiveBayes(Detectors):
    """Multinomial naive Bayes."""

    name = "naive-bayes"

    def fit_detector(self, pages: Floats, positive: Mask, seed: int) -> dict[str, Any]:
        from sklearn.naive_bayes import MultinomialNB

        bayes = MultinomialNB().fit(pages, positive)
        [weights], [bias] = (
            np.diff(bayes.feature_log_prob_, axis=0),
            np.diff(bayes.class_log_prior_),
        )
        return {"weights": weights, "bias": bias}

    def detect(self, detector: dict[str, Any], page: Floats) -> float:
        return float(page @ detector["weights"] + detector["bias"])


@hookimpl
def register_learners() -> list[type[Learner]]:
    return [NaiveBayes]
