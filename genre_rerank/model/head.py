"""A head scores one form of page, HTML or text: featurizers, encoders, learner, calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.errors import NoGenre
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.encoder import Encoder
from genre_rerank.model.extension import Extension
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.calls import Extracted, blaming, extract
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.learner import Learner
from genre_rerank.plugin_api.rows import SparseRow

TOO_LITTLE = "too little to judge"


class Vectorizer:
    """Featurizers with their encoders: from a page to one row of the feature matrix."""

    def __init__(self, featurizers: Sequence[Featurizer], encoders: Sequence[Encoder]) -> None:
        self.featurizers, self.encoders = featurizers, encoders
        edges = [0, *accumulate(len(encoder.keys) for encoder in encoders)]
        self.width = edges[-1]
        self.blocks = {f.name: slice(*edges[i : i + 2]) for i, f in enumerate(featurizers)}

    def __call__(self, page: Page) -> SparseRow:
        return self.join([extract(featurizer, page) for featurizer in self.featurizers])

    def join(self, features: Sequence[Extracted]) -> SparseRow:
        """Encode each featurizer's row and lay them side by side."""
        encoded = [encode(each.row) for encode, each in zip(self.encoders, features, strict=True)]
        spans = zip(encoded, self.blocks.values(), strict=True)
        columns = np.concatenate([row.keys + span.start for row, span in spans])
        return SparseRow(columns, np.concatenate([row.values for row in encoded]))


@dataclass(frozen=True)
class Head:
    vectorizer: Vectorizer
    learner: Learner
    calibration: Calibration
    least_evidence: int
    """Below this, a page is too unlike the training pages to be judged."""
    background: Ints
    """Sketches of some training pages, for a genre added later to be told apart from."""
    extensions: Sequence[Extension] = ()

    def require(self, evidence: int) -> None:
        if evidence < self.least_evidence:
            raise NoGenre(TOO_LITTLE)

    def probabilities(self, row: SparseRow) -> Floats:
        probabilities = self.calibration(predict(self.learner, row))
        for extension in self.extensions:
            probabilities = extension(probabilities, row)
        return probabilities


def evidence_in(page: Page) -> int:
    """How much there is to read, in bytes. A title alone counts for little."""
    return len(page.main_text[:1000].strip().encode()) + min(len(page.title), 40)


def predict(learner: Learner, row: SparseRow) -> Floats:
    with blaming(learner):
        scores = np.asarray(learner.predict(row), float)
        if not np.isfinite(scores).all():
            raise ValueError("it returned NaN or infinity")
        return scores
