"""A head scores one form of page, HTML or text: featurizers, encoders, learner, calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.encoder import Encoder
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.calls import blaming, extract
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.learner import Learner
from genre_rerank.plugin_api.rows import SparseRow


class Vectorizer:
    """Featurizers with their encoders: from a page to one row of the feature matrix."""

    def __init__(self, featurizers: Sequence[Featurizer], encoders: Sequence[Encoder]) -> None:
        self.featurizers, self.encoders = featurizers, encoders
        edges = [0, *accumulate(len(encoder.keys) for encoder in encoders)]
        self.width = edges[-1]
        self.blocks = {f.name: slice(*edges[i : i + 2]) for i, f in enumerate(featurizers)}

    def __call__(self, page: Page) -> SparseRow:
        return self.join([extract(featurizer, page).row for featurizer in self.featurizers])

    def join(self, rows: Sequence[SparseRow]) -> SparseRow:
        """Encode each featurizer's row and lay them side by side."""
        encoded = [encoder(row) for encoder, row in zip(self.encoders, rows, strict=True)]
        spans = zip(encoded, self.blocks.values(), strict=True)
        columns = np.concatenate([row.keys + span.start for row, span in spans])
        return SparseRow(columns, np.concatenate([row.values for row in encoded]))


@dataclass(frozen=True)
class Head:
    vectorizer: Vectorizer
    learner: Learner
    calibration: Calibration

    def probabilities(self, row: SparseRow) -> Floats:
        return self.calibration(predict(self.learner, row))


def predict(learner: Learner, row: SparseRow) -> Floats:
    with blaming(learner):
        scores = np.asarray(learner.predict(row), float)
        if not np.isfinite(scores).all():
            raise ValueError("it returned NaN or infinity")
        return scores
