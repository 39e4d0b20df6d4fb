from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import (
    Block,
    Featurizer,
    GenreModel,
    Method,
    Page,
    PluginError,
    Registry,
    SparseRow,
    featurizer,
)
from genre_rerank.learning import train
from genre_rerank.testing import check_featurizer
from tests.support import lesson, lessons

PLUGIN = """
from genre_rerank import featurizer, hookimpl

@featurizer("{name}", version={version})
def features(page):
    if "explode" in page.text:
        raise KeyError("boom")
    return {{"carts": float("nan") if "nan" in page.text else page.text.count("cart") + {scale}}}

@hookimpl
def register_featurizers():
    return [features]
"""


@pytest.fixture
def plugin(tmp_path):
    def write(name="mine", version=1, scale=1):
        path = tmp_path / f"plugin_{name}_{version}_{scale}.py"
        path.write_text(PLUGIN.format(name=name, version=version, scale=scale))
        return path

    return write


@pytest.fixture
def trained(plugin, tmp_path):
    method = Method("test", [Block("words"), Block("mine")])
    train(lessons(), method, registry=Registry([plugin()])).save(tmp_path / "model")
    return tmp_path / "model"


@given(st.lists(st.integers(0, 2**32 - 1) | st.integers(0, 5)))
def test_counting_keys_agrees_with_counter(keys):
    row = SparseRow.count(np.array(keys, np.uint32))
    assert list(zip(row.keys, row.values, strict=True)) == sorted(Counter(keys).items())


def test_a_missing_or_changed_plugin_is_named(trained, plugin):
    cases = {
        "no plugin offers": [],
        "version 1": [plugin(version=2)],
        "no longer": [plugin(scale=0.5)],
    }
    for message, files in cases.items():
        with pytest.raises(PluginError, match=message) as error:
            GenreModel.load(trained, Registry(files))
        assert "'mine'" in str(error.value)


@pytest.mark.parametrize("word", ["explode", "nan"])
def test_a_plugin_that_fails_on_a_page_leaves_it_unscored(trained, plugin, word):
    model = GenreModel.load(trained, Registry([plugin()]))
    bad, good = model.classify([Page(text=f"{word} " * 30), lesson("shop", 99).page])
    assert bad.failed and not bad.scores and "'mine'" in bad.error
    assert good.genre == "shop"


def test_a_broken_plugin_stops_nothing_else(trained, plugin, tmp_path):
    (tmp_path / "broken.py").write_text("raise SystemExit('no licence')")
    registry = Registry([tmp_path / "broken.py", plugin()])
    assert GenreModel.load(trained, registry).palette.genres == ("forum", "manual", "shop")
    [problem] = registry.problems()
    assert "broken.py" in problem and "no licence" in problem


def test_a_plugin_cannot_replace_a_built_in(plugin):
    registry = Registry([plugin(name="words")])
    assert "repeats" in registry.problems()[0]
    assert registry.featurizer("words").__module__.startswith("genre_rerank_plugins")


@featurizer("salted")
def salted(page):
    return {"hash": hash("x" + page.title) % 1000}


@featurizer("dividing")
def dividing(page):
    return {"share": page.text.count("a") / len(page.text)}


class Forgetful(Featurizer):
    name, learnt = "forgetful", 0

    def fit(self, pages, labels):
        self.learnt = len(pages)

    def __call__(self, page):
        return {"learnt": self.learnt}


class Unsavable(Forgetful):
    name = "unsavable"

    def fit(self, pages, labels):
        self.state = {"words": {"a set"}}


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (salted, "another process"),
        (dividing, "empty page.*ZeroDivision"),
        (Forgetful, "saving and loading"),
        (Unsavable, "neither JSON"),
    ],
)
def test_the_test_kit_catches_each_fault(kind, message):
    with pytest.raises(AssertionError, match=message):
        check_featurizer(kind)
