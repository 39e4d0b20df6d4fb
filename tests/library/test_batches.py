"""Featurizers with a batch form, a set-up and dense output."""

from collections import Counter

import numpy as np
import pytest

from genre_rerank import BatchFeaturizer, GenreModel, Page, Registry, hookimpl
from genre_rerank.learning import Corpus, cross_validate, train
from genre_rerank.testing import check_featurizer
from tests.support import lesson, lessons

CALLS = Counter()


class Dense(BatchFeaturizer):
    name, slow = "dense", True

    def set_up(self):
        CALLS["set-ups"] += 1
        self.words = "anyone", "cart", "function"

    def prepare(self, page):
        return page.main_text

    def batch(self, prepared):
        CALLS.update(batches=1, pages=len(prepared))
        if any("explode" in text for text in prepared):
            raise KeyError("boom")
        return np.array([[text.count(word) / 1000 for word in self.words] for text in prepared])


class Nosy(Dense):
    name = "nosy"

    def batch(self, prepared):
        return np.full((len(prepared), 2), len(prepared))


class Plugin:
    @hookimpl
    def register_featurizers(self):
        return [Dense]


@pytest.fixture
def registry():
    CALLS.clear()
    return Registry([Plugin()])


def alone(registry):
    default = registry.method("default")
    return default.dropping(*(block.featurizer for block in default.blocks)).adding("dense")


def test_a_slow_featurizer_is_set_up_once_and_sees_each_page_once(registry):
    method = registry.method("default").adding("dense")
    cross_validate(Corpus(lessons()), method, registry=registry, folds=3)
    assert (CALLS["set-ups"], CALLS["pages"]) == (1, len(lessons()))


def test_small_dense_values_are_scaled_to_be_learnt_from(registry, tmp_path):
    train(lessons(), alone(registry), registry=registry).save(tmp_path / "model")
    model, genres = GenreModel.load(tmp_path / "model", registry), ["forum", "shop", "manual"] * 5
    CALLS.clear()
    assert [r.genre for r in model.classify(lesson(g, 99).page for g in genres)] == genres
    assert CALLS == {"batches": 1, "pages": 15}


def test_a_failed_batch_costs_its_bad_page_alone(registry):
    model, good = train(lessons(), alone(registry), registry=registry), lesson("shop", 99).page
    first, bad, last = model.classify([good, Page(text="explode " * 30), good])
    assert (first.genre, last.genre, bad.failed) == ("shop", "shop", True)
    assert "'dense'" in bad.error


def test_the_test_kit_catches_features_that_depend_on_the_batch():
    check_featurizer(Dense)
    with pytest.raises(AssertionError, match="in a batch"):
        check_featurizer(Nosy)
