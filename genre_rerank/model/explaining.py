"""Why a page got its genre."""

from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.model.head import Head, predict
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.calls import blaming
from genre_rerank.plugin_api.rows import SparseRow

FEATURES_SHOWN = 4


@dataclass(frozen=True)
class Explanation:
    """How far each thing lifts the likeliest genre above the rest, in the learner's units."""

    featurizers: dict[str, float]
    """The strongest first."""
    features: dict[str, dict[str, float]]
    """Each featurizer's strongest features that speak for the genre."""


def explain(head: Head, page: Page) -> Explanation:
    vectorizer = head.vectorizer
    row = vectorizer(page)
    lifts = _lifts(head, row)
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
            names.get(k, f"key {k}"): lift for k, lift in strongest if lift > 0
        }
    return Explanation(dict(sorted(totals.items(), key=lambda item: -item[1])), features)


def _lifts(head: Head, row: SparseRow) -> Floats:
    for extension in reversed(head.extensions):
        if new_class := int(extension.shares(row).argmax()):
            return extension.contributions(row, new_class)
    genre = int(head.calibration(predict(head.learner, row)).argmax())
    with blaming(head.learner):
        return head.learner.contributions(row, genre)
