"""A head scores pages of one medium, HTML or text. Two heads may share their learner."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.classes import Classes
from genre_rerank.model.corrections import Corrections
from genre_rerank.model.extension import Extension
from genre_rerank.model.features import FeatureTable, Reading, read
from genre_rerank.model.sketches import sketches
from genre_rerank.model.vectorizer import Medium, Vectorizer
from genre_rerank.pages.markdown import without_markdown
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.calls import predict
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.learner import Learner

PULL_POWER = 4


@dataclass(frozen=True)
class Head:
    medium: Medium
    vectorizer: Vectorizer
    learner: Learner
    calibration: Calibration
    least_evidence: int
    """Below this, a page is too unlike the training pages to be judged."""
    background: Ints
    """Sketches of some training pages, for a genre added later to be told apart from."""
    extensions: Sequence[Extension] = ()
    corrections: Corrections = field(default_factory=Corrections.empty)
    reads_markdown: bool = True

    @cached_property
    def featurizers(self) -> list[Featurizer]:
        return self.vectorizer.featurizers_for(self.medium)

    def view(self, page: Page) -> Page:
        """The page as this head reads it."""
        if self.medium == "html":
            return page
        return as_plain_text(page) if self.reads_markdown else page.without_html()

    def read(self, view: Page) -> Reading:
        return read(view, self.featurizers, self.least_evidence)

    def correction_for(self, view: Page) -> str | None:
        """The id of the corrected page that draws this one, if any does."""
        if not self.corrections:
            return None
        rows = self.vectorizer(FeatureTable.of(self.featurizers, [self.read(view)]))
        [nearest], [pull] = self.corrections.nearest(sketches(rows))
        return self.corrections.ids[nearest] if pull else None

    def probabilities(self, table: FeatureTable, classes: Classes) -> Floats:
        """Pages by classes."""
        rows = self.vectorizer(table)
        probabilities = self.calibration(predict(self.learner, rows), table.handicaps)
        if not (self.extensions or self.corrections):
            return probabilities
        sketched = sketches(rows)
        for extension in self.extensions:
            probabilities = extension(probabilities, sketched)
        if self.corrections:
            nearest, pulls = self.corrections.nearest(sketched)
            for page in pulls.nonzero()[0]:
                wanted = classes.under(self.corrections.labels[nearest[page]])
                probabilities[page] = drawn_to(wanted, probabilities[page], pulls[page])
        return probabilities


def as_plain_text(page: Page) -> Page:
    return page.without_html() if page.has_html else without_markdown(page)


def drawn_to(wanted: Mask, probabilities: Floats, pull: float = 1.0) -> Floats:
    """Raise the odds of the wanted classes, which keep their order. A full pull leaves no others.

    So a page that the model is sure of resists a weak pull, and a doubtful one follows it.
    """
    weighted: Floats = (probabilities + 1e-12) * np.where(wanted, 1, (1 - pull) ** PULL_POWER)
    return weighted / float(weighted.sum())
