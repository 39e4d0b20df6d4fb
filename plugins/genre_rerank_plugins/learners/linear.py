"""One linear support vector machine for each genre, against the rest."""

import warnings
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
        # 16 bits halve the file, and NumPy gathers rows of eight much faster than rows of seven.
        scale = (float(np.abs(weights).max()) or 1.0) / np.iinfo(np.int16).max
        padded = np.pad((weights / scale).round(), [(0, 0), (0, -len(bias) % 8)])
        self.state = {"weights": padded.astype(np.int16), "scale": scale, "bias": bias}

    def predict(self, row: SparseRow) -> Floats:
        return np.asarray(
            row.values @ self._weights(row) * self.state["scale"] + self.state["bias"]
        )

    def contributions(self, row: SparseRow, genre: int) -> Floats:
        weights = self._weights(row) * self.state["scale"]
        return np.asarray(row.values * (weights[:, genre] - weights.mean(axis=1)))

    def _weights(self, row: SparseRow) -> Floats:
        padded = self.state["weights"].take(row.keys, axis=0).astype(np.float32)
        return np.asarray(padded[:, : len(self.state["bias"])])


@hookimpl
def register_learners() -> list[type[Learner]]:
    return [Linear]
