"""Fits the calibration on scores that the learner gave to pages it had not seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from genre_rerank.arrays import Floats, Mask
from genre_rerank.model.calibration import Calibration, sigmoid

# How firmly the stacked layer is held to plain temperature scaling, in pages' worth of evidence.
STIFFNESS = 10.0


def fit_calibration(scores: Floats, targets: Mask, multilabel: bool, stacked: bool) -> Calibration:
    genres = targets.shape[1]
    identity = np.eye(genres)
    # Platt's smoothing: a few pages that are all right do not prove certainty.
    doubt = 1 / (len(targets) + 2)
    wanted = targets * (1 - doubt) + ~targets * doubt / (1 if multilabel else genres - 1)
    spread = float(scores.std()) or 1.0
    inputs = np.column_stack([scores / spread, np.ones(len(scores))])

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = inputs @ weights
        if multilabel:
            value, predicted = (np.logaddexp(0, logits) - wanted * logits).sum(), sigmoid(logits)
        else:
            logs = log_softmax(logits, axis=1)
            value, predicted = -(wanted * logs).sum(), np.exp(logs)
        return float(value), inputs.T @ (predicted - wanted)

    # One slope for all genres, and one offset, which a softmax ignores.
    basis = np.stack([np.vstack([identity, np.zeros(genres)]), np.zeros((genres + 1, genres))])
    basis[1, -1] = 1

    def plain_loss(parameters: Floats) -> tuple[float, Floats]:
        value, gradient = loss(np.tensordot(parameters, basis, 1))
        return value, np.tensordot(basis, gradient, 2)

    fitted = minimize(plain_loss, [1.0, 0.0], jac=True, bounds=[(0.05, None), (None, None)])
    weights = np.tensordot(fitted.x, basis, 1)

    def stacked_loss(change: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights + change.reshape(weights.shape))
        penalty = STIFFNESS * float(change @ change) / 2
        return value + penalty, gradient.ravel() + STIFFNESS * change

    if stacked:
        change = minimize(stacked_loss, np.zeros(weights.size), jac=True, method="L-BFGS-B").x
        weights = weights + change.reshape(weights.shape)
    return Calibration(weights[:-1] / spread, weights[-1], multilabel)
