"""Turns a learner's scores into probabilities."""

from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Floats


@dataclass(frozen=True)
class Calibration:
    """An affine map, then a softmax, or a sigmoid for each genre if several can apply."""

    matrix: Floats
    bias: Floats
    multilabel: bool
    sharpening: Floats
    """Handicaps by sets of scores: how each scales each, as a logarithm."""
    shifts: Floats
    """Handicaps by classes: what each adds to the bias."""

    @classmethod
    def affine(cls, matrix: Floats, bias: Floats, multilabel: bool) -> "Calibration":
        """One that takes no account of handicaps."""
        return cls(
            matrix,
            bias,
            multilabel,
            np.zeros((3, len(matrix) // len(bias))),
            np.zeros((3, len(bias))),
        )

    def __call__(self, scores: Floats, handicaps: Floats) -> Floats:
        logits = self.logits(scores, handicaps)
        return sigmoid(logits) if self.multilabel else softmax(logits)

    def logits(self, scores: Floats, handicaps: Floats) -> Floats:
        offsets = handicaps @ self.shifts + self.bias
        return np.asarray(self.sharpened(scores, handicaps) @ self.matrix + offsets)

    def sharpened(self, scores: Floats, handicaps: Floats) -> Floats:
        return np.asarray(
            scores * np.exp(handicaps @ self.sharpening).repeat(len(self.bias), axis=1)
        )


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
