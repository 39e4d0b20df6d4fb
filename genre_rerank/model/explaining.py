"""Why a page got its genre."""

from dataclasses import dataclass, field

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.model.classes import NONE, Classes
from genre_rerank.model.features import FeatureTable
from genre_rerank.model.head import Head
from genre_rerank.model.sketches import sketches
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.calls import blaming, predict
from genre_rerank.plugin_api.rows import SparseRows

FEATURES_SHOWN = 4


@dataclass(frozen=True)
class Explanation:
    """How far each thing lifts the page's genre above the rest, in the learner's units."""

    featurizers: dict[str, float] = field(default_factory=dict)
    """The strongest first."""
    features: dict[str, dict[str, float]] = field(default_factory=dict)
    """Each featurizer's strongest features that speak for the genre."""
    rule: str | None = None
    """The rule that decided the genre in their place, if one did."""
    correction: str | None = None
    """The id of the corrected page that this one follows, if any."""


def explain(head: Head, page: Page, classes: Classes) -> Explanation:
    page, vectorizer = head.view(page), head.vectorizer
    table = FeatureTable.of(head.featurizers, [head.read(page)])
    rows = vectorizer(table)
    row, lifts = rows[0], _lifts(head, rows, table, classes)
    totals, features = {}, {}
    for featurizer, encoder in zip(vectorizer.featurizers, vectorizer.encoders, strict=True):
        span = vectorizer.blocks[featurizer.name]
        own = np.flatnonzero((row.keys >= span.start) & (row.keys < span.stop))
        if not len(own):
            continue
        with blaming(featurizer):
            names = featurizer.names(page)
        best = own[np.argsort(-lifts[own])[:FEATURES_SHOWN]]
        keys = encoder.keys[row.keys[best] - span.start].tolist()
        strongest = zip(keys, lifts[best].tolist(), strict=True)
        totals[featurizer.name] = float(lifts[own].sum())
        features[featurizer.name] = {
            names.get(key, f"key {key}"): lift for key, lift in strongest if lift > 0
        }
    ordered = dict(sorted(totals.items(), key=lambda item: -item[1]))
    return Explanation(ordered, features, correction=head.correction_for(page))


def _lifts(head: Head, rows: SparseRows, table: FeatureTable, classes: Classes) -> Floats:
    for extension in reversed(head.extensions):
        if share := int(extension.shares(sketches(rows)).argmax()):
            return extension.contributions(rows[0], share)
    [probabilities] = head.calibration(predict(head.learner, rows), table.handicaps)
    # The likeliest of the learner's classes, among those that lead to the page's genre.
    [result] = classes.results(head.probabilities(table, classes))
    wanted: Floats = classes.under(result.genre or NONE).astype(float)
    for extension in reversed(head.extensions):
        wanted = (extension.mapping @ wanted)[: len(extension.mapping) - len(extension.bias) + 1]
    with blaming(head.learner):
        return head.learner.contributions(rows[0], int((probabilities + wanted).argmax()))
