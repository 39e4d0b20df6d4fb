import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from genre_rerank import Page, Palette, Result
from genre_rerank.learning import Corpus, Example, evaluate
from genre_rerank.learning.bootstrap import Bootstrap

FAMILIES = {"article": ("blog", "news", "recipe"), "forum": ("discussion", "question")}
PALETTE = Palette(("article", "forum", "product"), families=FAMILIES)
FINEST = [name for name in PALETTE.names if name not in FAMILIES]


def said(name):
    """A result that is 60% sure of the name, and 90% sure of its family if it has one."""
    if name == "none":
        return Result(error="a wall")
    genre = PALETTE.genre_of(name)
    scores = dict.fromkeys(PALETTE.names, 0.0) | {genre: 0.9} | {name: 0.6}
    return Result((genre,), scores, subgenres=(name,) if name != genre else ())


def labelled(name, also=()):
    genre = PALETTE.genre_of(name)
    return Example(Page(), genre, subgenres=(name,) if name != genre else (), also=also)


def graded(*pairs, palette=None):
    """Each pair is an example, or the text of its genre column, and the name given."""
    examples = [Example(Page(), each) if isinstance(each, str) else each for each, _ in pairs]
    return evaluate(Corpus(examples), [said(name) for _, name in pairs], palette)


names = st.sampled_from([*FINEST, "none"])


@given(st.lists(st.tuples(st.sampled_from(FINEST), names, names), min_size=1), st.booleans())
def test_both_levels_agree_with_scikit_learn(pages, palette_is_given):
    pairs = [(labelled(label, (also,)), guess) for label, also, guess in pages]
    found = graded(*pairs, palette=PALETTE if palette_is_given else None)
    for figures, rename in (found, str), (found.by_family, PALETTE.genre_of):
        labels, alsos, guesses = np.vectorize(rename)(np.array(pages)).T
        lenient = np.where(guesses == alsos, guesses, labels)
        for truth, accuracy, macro_f1 in [
            (lenient, figures.accuracy, figures.macro_f1),
            (labels, figures.strict_accuracy, figures.strict_macro_f1),
        ]:
            assert accuracy.value == pytest.approx(accuracy_score(truth, guesses))
            expected = f1_score(truth, guesses, labels=np.unique(truth), average="macro")
            assert macro_f1.value == pytest.approx(expected)


def test_each_level_is_calibrated_by_its_own_probability():
    found = graded((labelled("blog"), "blog"), (labelled("blog"), "news"))
    assert found.calibration_error == pytest.approx(0.6 - 1 / 2)
    assert found.by_family.calibration_error == pytest.approx(2 / 2 - 0.9)
    assert [(m.row, m.labels, m.genres) for m in found.mistakes] == [(1, ("blog",), ("news",))]


def test_labels_at_the_top_level_are_judged_by_family():
    found = graded(("article", "blog"), ("Article", "news"), ("product", "recipe"), palette=PALETTE)
    assert found.accuracy.value == found.genres["article"].precision.value == pytest.approx(2 / 3)
    assert found.confusion["product"] == {"article": 1, "forum": 0, "product": 0}


def test_a_subgenre_in_the_genre_column_is_judged_at_its_own_level():
    found = graded(("Recipe", "recipe"), ("recipe", "blog"), ("article", "recipe"))
    assert (found.accuracy.value, found.by_family.accuracy.value) == (pytest.approx(2 / 3), 1)


def test_the_palette_places_a_subgenre_that_was_never_given():
    found = graded(("recipe", "blog"), palette=PALETTE)
    assert (found.accuracy.value, found.by_family.accuracy.value) == (0, 1)


def test_a_model_with_no_subgenres_is_judged_by_family():
    corpus = Corpus([labelled("blog"), labelled("question")])
    found = evaluate(corpus, [Result(("article",), {"article": 0.8, "forum": 0.2})] * 2)
    assert (found.pages, found.accuracy.value) == (2, 0.5)


def test_no_genre_is_right_for_the_label_none_alone():
    walls = [("none", "none")] * 3 + [("None", "product")]
    found = graded(*walls, ("product", "none"), *[("product", "product")] * 4)
    assert (found.none_caught.value, found.real_pages_denied.value) == (3 / 4, 1 / 5)
    assert (found.accuracy.value, found.no_genre) == (pytest.approx(7 / 9), 4)
    assert graded(("product", "product")).none_caught is None


def test_an_interval_is_as_wide_as_the_sites_make_it():
    right = np.arange(1000) < 500
    everywhere = np.ones_like(right)
    by_page = Bootstrap(np.arange(1000)).share(right, everywhere)
    by_site = Bootstrap(np.arange(1000) // 100).share(right, everywhere)
    assert by_page.high - by_page.low == pytest.approx(2 * 1.96 * (0.25 / 1000) ** 0.5, rel=0.1)
    assert by_site.high - by_site.low == pytest.approx(2 * 1.96 * (0.25 / 10) ** 0.5, rel=0.1)


def test_resampling_17_000_sites_takes_little_memory():
    marks = np.ones((23_000, 27), bool)
    tracemalloc.start()
    totals = Bootstrap(np.arange(23_000) % 17_000).totals(marks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert totals[0, 0] == 23_000 and peak < 50e6
