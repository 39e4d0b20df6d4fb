import numpy as np
import pytest

from genre_rerank.learning.calibrating import (
    MOST_DENIED,
    HeldOut,
    fit_stacked,
    fit_temperature,
    limit_denials,
)
from genre_rerank.model.calibration import softmax

PAGES = 6000


def held_out(scores, logits, handicaps=None):
    """Labels are drawn with the probabilities that the true logits give."""
    drawn = (logits + np.random.default_rng(1).gumbel(size=logits.shape)).argmax(axis=1)
    targets = np.eye(logits.shape[1], dtype=bool)[drawn]
    handicaps = np.zeros((PAGES, 3)) if handicaps is None else handicaps
    return HeldOut(scores, handicaps, targets, np.zeros_like(targets), multilabel=False)


def error(calibration, held, logits):
    return np.abs(calibration(held.scores, held.handicaps) - softmax(logits)).mean()


@pytest.fixture
def logits():
    return 2 * np.random.default_rng(0).normal(size=(PAGES, 3))


def test_temperature_scaling_recovers_the_true_probabilities(logits):
    held = held_out(logits / 10, logits)
    assert error(fit_temperature(held), held, logits) < 0.01


def test_a_useless_expert_gets_next_to_no_say(logits):
    noise = 2 * np.random.default_rng(2).normal(size=logits.shape)
    held = held_out(np.hstack([logits, noise]), logits)
    assert error(fit_temperature(held), held, logits) < 0.015


def test_stacking_corrects_a_bias_that_temperature_cannot(logits):
    held = held_out(logits + np.array([2, 0, 0]), logits)
    assert (
        error(fit_stacked(held), held, logits) < 0.03 < error(fit_temperature(held), held, logits)
    )


def test_a_handicap_lowers_confidence(logits):
    no_url = np.arange(PAGES) % 2
    true = logits * np.where(no_url, 0.3, 1)[:, np.newaxis]
    held = held_out(logits, true, np.column_stack([no_url, np.zeros((PAGES, 2))]))
    assert error(fit_stacked(held), held, true) < 0.02 < error(fit_temperature(held), held, true)


def test_few_real_pages_are_taken_for_walls(logits):
    held = held_out(logits, logits)
    calibration = limit_denials(fit_temperature(held), held, none=0)
    denied = calibration(held.scores, held.handicaps)[:, 0] > 0.5
    assert denied[~held.targets[:, 0]].mean() == pytest.approx(MOST_DENIED, abs=0.001)
