import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.ensemble import RandomForestRegressor

from genre_rerank import Page, SparseRow, TrainingSet
from genre_rerank_plugins.algorithms import path_sets
from genre_rerank_plugins.algorithms.evolution import Evolution, unit_rows
from genre_rerank_plugins.algorithms.local_maxs import commonest, fair_scp, local_maxima
from genre_rerank_plugins.algorithms.path_sets import Paths, cosine, repeated
from genre_rerank_plugins.algorithms.relief import relief_weights
from genre_rerank_plugins.featurizers.patterns import patterns
from genre_rerank_plugins.featurizers.tagged_stems import tagged_stems
from genre_rerank_plugins.learners.forest import Forest


def test_fair_scp():
    probability = {"the": 0.1, "t": 0.5, "he": 0.2, "th": 0.3, "e": 0.4}
    assert fair_scp("the", probability) == pytest.approx(0.1**2 / ((0.5 * 0.2 + 0.3 * 0.4) / 2))


@given(st.dictionaries(st.text("ab", min_size=3, max_size=5), st.integers(1, 3)))
def test_local_maxima_follow_the_papers_rule(glue):
    def dominant(gram):
        antecedents = [glue[g] for g in glue if len(g) == len(gram) - 1 and g in gram]
        successors = [glue[g] for g in glue if len(g) == len(gram) + 1 and gram in g]
        return all(glue[gram] >= a for a in antecedents) and all(glue[gram] > s for s in successors)

    assert local_maxima(glue) == sorted(filter(dominant, glue))


@given(st.text("abé", max_size=60))
def test_the_commonest_ngrams_are_counted_exactly(text):
    def count(part):
        return sum(text.startswith(part, i) for i in range(len(text)))

    candidates, probability = commonest(text, 2)
    assert probability == {part: count(part) / len(text) for part in probability}
    counts = sorted(map(count, {text[i : i + 3] for i in range(len(text) - 2)}), reverse=True)
    assert [count(gram) for gram in candidates if len(gram) == 3] == counts[:2]


def test_relief_finds_features_that_matter_only_together():
    values = np.random.default_rng(0).random((300, 3))
    first, second, noise = relief_weights(values, (values[:, 0] > 0.5) ^ (values[:, 1] > 0.5) + 0)
    assert min(first, second) > 0.05 > noise


def test_the_papers_path_set():
    head, body = Paths.of("head", [Paths.of("title", [])]), Paths.of("body", [Paths.of("b", [])])
    expected = (
        "html/head/title html/body/b html/head head/title html/body body/b html head title body b"
    )
    assert Paths.of("html", [head, body]).all == set(expected.split())


@given(st.lists(st.frozensets(st.integers(0, 7), max_size=4), max_size=8), st.integers(1, 260))
def test_repeated_siblings_agree_with_comparing_all_pairs(extras, shared):
    sets = [frozenset(map(str, [*range(10, 10 + shared), *extra])) for extra in extras]
    assert repeated(sets) == {a for a, b in itertools.permutations(sets, 2) if cosine(a, b) > 0.99}


@pytest.mark.parametrize("shared", [1, 60])
def test_5000_siblings_need_about_as_many_comparisons(monkeypatch, shared):
    calls = []
    monkeypatch.setattr(path_sets, "cosine", lambda a, b: calls.append(1) or cosine(a, b))
    common = "".join(f"<t-{i}></t-{i}>" for i in range(shared))
    html = "".join(f"<div>{common if i < 200 else ''}<u-{i}></u-{i}></div>" for i in range(5000))
    patterns()(Page(html=html))
    assert len(calls) < 10 * 5000


def test_the_nine_pattern_features():
    quote = "<blockquote><b>qq</b></blockquote>"
    post = f"<div>{quote}{quote}</div>"
    html = (
        f"<html><head></head><body>12345678{post}{post}<p><b></b></p><p><b></b></p></body></html>"
    )
    assert patterns()(Page(html=html)) == {
        "patterns": 2 + 4,
        "outer patterns": 2,
        "share of HTML": 2 * len(post) / len(html),
        "share of text": 8 / 16,
        "mean length": (2 * len(post) + 4 * len(quote)) / 6,
        "median length": len(quote),
        "offset of the first": len("<html></html><head></head><body></body>12345678"),
        "mean depth": (2 * 2 + 4 * 3) / 6,
        "median depth": 3,
    }


def test_the_forest_predicts_as_scikit_learn_does():
    values = np.random.default_rng(0).random((80, 4), np.float32)
    targets, matrix = np.eye(3, dtype=bool)[(values[:, 0] * 3).astype(int)], csr_array(values)
    (forest := Forest(trees=9)).fit(
        TrainingSet(matrix, targets, {}, tuple("abc"), False, 0, targets & False, np.ones(80))
    )
    theirs = RandomForestRegressor(9, max_features="sqrt", random_state=0).fit(
        matrix, targets * 1.0
    )
    ours = [forest.predict(SparseRow(np.arange(4), row)) for row in values[:, ::-1]]
    assert np.allclose(ours, theirs.predict(values[:, ::-1]), atol=1e-6)


def test_stems_are_grouped_by_tag_and_divided_by_the_greatest_count():
    page = Page(html="<title>The courses</title><p>running runs exam <b><a>links</a></b></p>loose")
    assert tagged_stems()(page) == {
        "<title> cours": 1,
        "<p> run": 1,
        "<p> exam": 0.5,
        "<a> link": 1,
    }


def test_the_threshold_lies_where_the_negatives_should_end():
    cosines = np.array([0.1, 0.2, 0.3, 0.7, 0.8])
    pages = np.column_stack([cosines, np.sqrt(1 - cosines**2)])
    [fitness], [threshold] = Evolution(pages, cosines > 0.5, None).judge(np.array([[1.0, 0.0]]))
    assert (fitness, threshold) == (1, pytest.approx((0.3 + 0.7 + 0.8) / 3))


@pytest.mark.parametrize("improved", [True, False])
def test_evolution_improves_on_chance_and_is_seeded(improved):
    pages = unit_rows(np.random.default_rng(0).random((200, 12)))
    positive = pages[:, 0] > np.median(pages[:, 0])

    def evolved(generations):
        evolution = Evolution(pages, positive, np.random.default_rng(1), improved)
        return evolution.judge(evolution.run(30, generations)[0][None])[0][0]

    assert evolved(100) == evolved(100) > evolved(1) + 0.05
