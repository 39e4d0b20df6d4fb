"""Trains a model on any pages of a corpus. Nothing that it fits sees another page."""

from collections.abc import Sequence

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.learning import calibrating
from genre_rerank.learning.extraction import Encoded, Extraction
from genre_rerank.learning.fitting import held_out_scores, rows_of
from genre_rerank.learning.forms import Form
from genre_rerank.learning.samples import Samples
from genre_rerank.learning.sites import site_numbers
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.classes import NONE
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.head import Head
from genre_rerank.model.sketches import stored_sketches
from genre_rerank.model.vectorizer import Medium
from genre_rerank.plugin_api.calls import blaming, create, predict
from genre_rerank.plugin_api.learner import Learner, TrainingSet

AMPLE_EVIDENCE = 60  # a sentence
BACKGROUND_PAGES = 600


class Trainer(Extraction):
    def model(self, rows: Ints) -> GenreModel:
        heads = {
            head.medium: head for media in self.sharing() for head in self.heads(rows, media)[0]
        }
        counts = self.corpus.targets[np.setdiff1d(rows, list(self.unused()))].sum(axis=0).tolist()
        pages = dict(zip(self.corpus.classes.names, counts, strict=True))
        return GenreModel(self.corpus.classes, heads, {"method": self.method.name, "pages": pages})

    def sharing(self) -> list[list[Medium]]:
        """The media whose heads share a learner."""
        return [self.media] if self.method.all_forms else [[medium] for medium in self.media]

    def heads(self, rows: Ints, media: Sequence[Medium]) -> tuple[list[Head], Samples]:
        """Heads that share a learner, and the features of all the corpus as they read it."""
        encoded = self.encoded(rows, media)
        pages = np.array([sample.row for sample in encoded.listing])
        sites = site_numbers(self.corpus.sites)[pages]
        scores = held_out_scores(self._learner, encoded.data, pages, sites)
        learner = self._learner(encoded.data)
        return [self._head(medium, encoded, learner, scores) for medium in media], encoded.samples

    def _head(
        self, medium: Medium, encoded: Encoded, learner: Learner, scores: Floats | None
    ) -> Head:
        data, table = encoded.data, encoded.samples.table
        own = np.flatnonzero([sample.form.medium == medium for sample in encoded.listing])
        if scores is None or not len(own):
            width = predict(learner, rows_of(data.matrix[:1])).shape[1]
            calibration = calibrating.untrained(width, len(data.genres), data.multilabel)
        else:
            labels = data.targets[own], data.also[own], data.multilabel
            handicaps = table.handicaps[encoded.chosen[own]]
            calibration = self._calibration(calibrating.HeldOut(scores[own], handicaps, *labels))
        whole = encoded.rows_in(Form(medium))
        kept = np.random.default_rng(self.seed).permutation(whole)[:BACKGROUND_PAGES]
        background = stored_sketches(rows_of(data.matrix[kept]))
        least_evidence = self._least_evidence(encoded, whole)
        return Head(medium, encoded.vectorizer, learner, calibration, least_evidence, background)

    def _least_evidence(self, encoded: Encoded, rows: Ints) -> int:
        """In a corpus whose real pages may be near empty, emptiness is evidence too."""
        is_wall = encoded.data.targets[rows] @ self.corpus.classes.under(NONE)
        evidence = encoded.samples.table.evidence[encoded.chosen[rows[~is_wall]]]
        emptiest = np.quantile(evidence, 0.002) if len(evidence) else 0
        return int(np.clip(emptiest / 2, 1, AMPLE_EVIDENCE))

    def _learner(self, data: TrainingSet) -> Learner:
        learner = create(self.registry.learner(self.method.learner), self.method.learner_settings)
        with blaming(learner):
            learner.fit(data)
        return learner

    def _calibration(self, held: calibrating.HeldOut) -> Calibration:
        is_stacked = self.method.calibration == "stacked"
        calibration = (calibrating.fit_stacked if is_stacked else calibrating.fit_temperature)(held)
        none = self.corpus.classes.none
        return calibration if none is None else calibrating.limit_denials(calibration, held, none)
