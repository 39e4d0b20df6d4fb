"""One linear support vector machine for each genre, against the rest."""

import warnings
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from genre_rerank import Floats, Learner, SparseRow, TrainingSet, hookimpl


class Linear(Learner):
    """A linear SVM for each genre."""

    name = "linear"
    defaults: ClassVar[dict[str, Any]] = {"cost": 1.0, "balanced": True, "loss": "squared_hinge"}

    def fit(self, data: TrainingSet) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        weights = np.zeros((data.matrix.shape[1], len(data.genres)))
        bias = np.where(data.targets.all(axis=0), 1.0, -1.0)  # for a genre with nothing to split
        matrix = data.matrix.astype(np.float64)
        for genre, targets in enumerate(data.targets.T):
            if targets.any() and not targets.all():
                svm = LinearSVC(
                    C=self.settings["cost"],
                    loss=self.settings["loss"],
                    class_weight="balanced" if self.settings["balanced"] else None,
                    dual=True,
                    tol=0.1,
                    random_state=data.seed,
                )
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    svm.fit(matrix, targets)
                weights[:, genre], bias[genre] = svm.coef_[0], svm.intercept_[0]
        # Half precision halves the file and moves a score by about 0.0001.
        scale = float(np.abs(weights).max()) or 1.0
        self.state = {"weights": (weights / scale).astype(np.float16), "scale": scale, "bias": bias}

    def predict(self, row: SparseRow) -> Floats:
        bias = self.state["bias"]
        return np.asarray((row.values @ self._weights.take(row.keys, axis=0))[: len(bias)] + bias)

    def contributions(self, row: SparseRow, genre: int) -> Floats:
        weights = self._weights[row.keys, : len(self.state["bias"])]
        return np.asarray(row.values * (weights[:, genre] - weights.mean(axis=1)))

    @cached_property
    def _weights(self) -> Floats:
        """Padded, since NumPy gathers rows of eight numbers much faster than rows of seven."""
        weights = self.state["weights"]
        padded = np.pad(weights, [(0, 0), (0, -weights.shape[1] % 8)])
        return np.multiply(padded, self.state["scale"], dtype=np.float32)


@hookimpl
def register_learners() -> list[type[Learner]]:
    return [Linear]
