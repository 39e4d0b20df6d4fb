"""ReliefF (Kononenko): a feature is good if it tells near neighbours of other classes apart."""

import numpy as np

from genre_rerank import Floats, Ints

NEIGHBOURS = 10
MAX_SAMPLES = 2000


def relief_weights(values: Floats, classes: Ints) -> Floats:
    """A weight from -1 to 1 for each column. `classes` are numbers from 0."""
    values = (values - values.min(axis=0)) / np.maximum(np.ptp(values, axis=0), 1e-12)
    priors = np.bincount(classes) / len(classes)
    members = [np.flatnonzero(classes == each) for each in range(len(priors))]
    samples = np.random.default_rng(0).permutation(len(values))[:MAX_SAMPLES]
    weights = np.zeros(values.shape[1])
    for sample in samples:
        differences = np.abs(values - values[sample])
        distances, own = differences.sum(axis=1), classes[sample]
        for each, rows in enumerate(members):
            if len(others := rows[rows != sample]):
                nearest = others[np.argsort(distances[others], kind="stable")[:NEIGHBOURS]]
                share = -1 if each == own else priors[each] / (1 - priors[own])
                weights += share * differences[nearest].mean(axis=0)
    return weights / len(samples)
