"""Teaches a trained head from a few pages: new classes, and corrections to the ones it has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.errors import ModelError
from genre_rerank.learning.fitting import in_parts
from genre_rerank.model.classes import NONE, Classes
from genre_rerank.model.corrections import ALIKE, Corrections
from genre_rerank.model.extension import Extension
from genre_rerank.model.features import FeatureTable
from genre_rerank.model.head import Head
from genre_rerank.model.sketches import SCALE, stored_sketches

LEAST_PAGES = 5
GAIN = 5.5  # larger inputs mean weaker regularisation, in every version of scikit-learn
LENIENCE = 1.0  # unseen pages of a new genre score lower than the few that it was fitted on
SURE = 0.9  # a page that is given its label with this probability needs no correction
THE_SAME_PAGE = 0.98  # a cosine


class Labelled(NamedTuple):
    """Pages as one head reads them."""

    table: FeatureTable
    labels: Sequence[str]
    ids: Sequence[str]


def with_classes(head: Head, pages: Labelled | None, new: Sequence[str], mapping: Floats) -> Head:
    """Pages of the old classes show what the new ones are not."""
    weights, bias = np.zeros((head.background.shape[1], 1)), np.zeros(1)
    background = head.background
    if pages and new:
        for name in new:
            if (count := pages.labels.count(name)) < LEAST_PAGES:
                raise ModelError(
                    f"adding {name!r} takes {LEAST_PAGES} usable {head.medium} pages, not {count}"
                )
        background = np.vstack([background, stored_sketches(head.vectorizer(pages.table))])
        shares = [new.index(label) + 1 if label in new else 0 for label in pages.labels]
        learner = LogisticRegression(class_weight="balanced", max_iter=1000)
        learner.fit(background * (GAIN / SCALE), [0] * len(head.background) + shares)
        weights, bias = GAIN * learner.coef_.T, learner.intercept_
        if len(new) == 1:  # with two classes, scikit-learn gives the second one's weights alone
            weights, bias = np.hstack([0 * weights, weights]), np.append(0, bias)
        bias[1:] += LENIENCE
    extension = Extension(weights.astype(np.float32), bias, mapping)
    return replace(head, background=background, extensions=[*head.extensions, extension])


def with_corrections(head: Head, pages: Labelled, classes: Classes) -> Head:
    """A page that is right already is kept only if a correction could draw it astray."""
    sketches, old = stored_sketches(head.vectorizer(pages.table)), head.corrections
    wanted = np.array([classes.under(label) for label in pages.labels])
    in_doubt = (head.probabilities(pages.table, classes) * wanted).sum(axis=1) < SURE
    in_doubt |= np.array(pages.labels) == NONE  # or a second look might clear it
    added = np.flatnonzero(_has_a_likeness(sketches, sketches[in_doubt], ALIKE)).tolist()
    relabelled = _has_a_likeness(old.sketches, sketches[added], THE_SAME_PAGE)
    kept = np.flatnonzero(~relabelled).tolist()
    corrections = Corrections(
        np.vstack([sketches[added], old.sketches[kept]]),
        [*(pages.labels[page] for page in added), *(old.labels[page] for page in kept)],
        [*(pages.ids[page] for page in added), *(old.ids[page] for page in kept)],
    )
    return replace(head, corrections=corrections)


def _has_a_likeness(sketches: Ints, others: Ints, least_cosine: float) -> Mask:
    directions, found = others.T.astype(np.float32) / SCALE**2, np.zeros(len(sketches), bool)
    for some in in_parts(np.arange(len(sketches))):
        found[some] = (sketches[some] @ directions > least_cosine).any(axis=1)
    return found
