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

    def __call__(self, scores: Floats) -> Floats:
        logits = scores @ self.matrix + self.bias
        return sigmoid(logits) if self.multilabel else softmax(logits)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
