"""Fits the calibration on scores that the learner gave to pages it had not seen."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp

from genre_rerank.arrays import Floats, Mask
from genre_rerank.model.calibration import Calibration, sigmoid

# How firmly each stacked parameter is held to plain temperature scaling, in pages of evidence.
OWN_SCORE, OTHER_SCORE, OFFSET = 80.0, 1000.0, 10.0
CREDIT_FOR_ALSO = 0.5
MOST_DENIED = 0.008  # the share of real pages that may be taken for walls
MOST_SUSPICION = 1.0  # in logits: how far the odds of a wall may be raised to catch more of them


@dataclass(frozen=True)
class HeldOut:
    scores: Floats
    """Pages by scores: one for each class, or several such sets, one after another."""
    handicaps: Floats
    targets: Mask
    also: Mask
    multilabel: bool

    def loss(self, logits: Floats) -> tuple[float, Floats]:
        """The log loss, and its gradient by the logits."""
        # Platt's smoothing: a few pages that are all right do not prove certainty.
        doubt = 1 / (len(self.targets) + 2)
        if self.multilabel:
            wanted = np.where(self.targets, 1 - doubt, doubt)
            losses = np.logaddexp(0, logits) - wanted * logits
            return float(losses.sum()), sigmoid(logits) - wanted
        logs = log_softmax(logits, axis=1).clip(-600)
        probabilities = np.exp(logs)
        credits = probabilities * (self.targets + CREDIT_FOR_ALSO * self.also)
        earned = credits.sum(axis=1, keepdims=True)
        value = -(1 - doubt) * np.log(earned).sum() - doubt * logs.mean(axis=1).sum()
        wanted = (1 - doubt) * credits / earned + doubt / logs.shape[1]
        return float(value), probabilities - wanted


def untrained(scores: int, classes: int, multilabel: bool) -> Calibration:
    """For too few pages to hold any out: it adds up the sets of scores."""
    matrix = np.tile(np.eye(classes), (scores // classes, 1))
    return Calibration.affine(matrix, np.zeros(classes), multilabel)


def fit_temperature(held: HeldOut) -> Calibration:
    """One slope for each set of scores, and one offset, which a softmax ignores."""
    classes, spread = held.targets.shape[1], _spread(held)
    sets = held.scores.reshape(len(held.scores), -1, classes) / spread

    def loss(parameters: Floats) -> tuple[float, Floats]:
        value, errors = held.loss(parameters[:-1] @ sets + parameters[-1])
        return value, np.append(np.einsum("psc,pc->s", sets, errors), errors.sum())

    count = sets.shape[1]
    bounds = [*[(0.05, None)] * count, (None, None)]
    *slopes, offset = minimize(loss, [*[1 / count] * count, 0.0], jac=True, bounds=bounds).x
    matrix = np.vstack([np.eye(classes) * slope / spread for slope in slopes])
    return Calibration.affine(matrix, np.full(classes, offset), held.multilabel)


def fit_stacked(held: HeldOut) -> Calibration:
    """Any score may speak for any class, and a page's handicaps make it less or more certain."""
    plain, handicaps = fit_temperature(held), held.handicaps
    parts = plain.matrix, plain.bias, plain.sharpening, plain.shifts
    # The search moves in units that make every parameter's penalty the same.
    classes = len(plain.bias)
    is_own = np.tile(np.eye(classes), (len(plain.matrix) // classes, 1)).ravel()
    matrix_steps = np.where(is_own, OWN_SCORE, OTHER_SCORE) ** -0.5 / _spread(held)
    steps = np.append(matrix_steps, np.full(sum(part.size for part in parts[1:]), OFFSET**-0.5))
    ends = np.cumsum([part.size for part in parts])

    def changed(change: Floats) -> Calibration:
        pieces = zip(parts, np.split(change * steps, ends[:-1]), strict=True)
        matrix, bias, sharpening, shifts = (p + piece.reshape(p.shape) for p, piece in pieces)
        return Calibration(matrix, bias, held.multilabel, sharpening, shifts)

    def loss(change: Floats) -> tuple[float, Floats]:
        trial = changed(change)
        sharpened = trial.sharpened(held.scores, handicaps)
        value, errors = held.loss(trial.logits(held.scores, handicaps))
        by_set = (errors @ trial.matrix.T * sharpened).reshape(len(errors), -1, classes).sum(axis=2)
        gradients = (
            sharpened.T @ errors,
            errors.sum(axis=0),
            handicaps.T @ by_set,
            handicaps.T @ errors,
        )
        gradient = np.concatenate([each.ravel() for each in gradients]) * steps
        return value + float(change @ change) / 2, gradient + change

    bounds = [(-30, 30)] * ends[-1]  # keeps the first steps from overflowing
    options = {"maxiter": 80}
    return changed(minimize(loss, np.zeros(ends[-1]), jac=True, bounds=bounds, options=options).x)


def limit_denials(calibration: Calibration, held: HeldOut, none: int) -> Calibration:
    """Move the odds of a wall, so that even odds deny few real pages a genre: the worse error."""
    logits = calibration.logits(held.scores, held.handicaps)[~held.targets[:, none]]
    rest = 0 if held.multilabel else logsumexp(np.delete(logits, none, axis=1), axis=1)
    threshold = np.quantile(logits[:, none] - rest, 1 - MOST_DENIED)
    bias = calibration.bias.copy()
    bias[none] += min(-threshold, MOST_SUSPICION)
    return replace(calibration, bias=bias)


def _spread(held: HeldOut) -> float:
    return float(held.scores.std()) or 1.0
