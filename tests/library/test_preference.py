"""A preference as a value: its formula, its checks, and the genres typed in a query."""

import copy
import json
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import Palette, Preference, PreferenceError

PALETTE = Palette(("documentation", "forum", "product"), families={"forum": ("question",)})
probabilities, strengths = st.floats(0, 1), st.floats(0.01, 1)


def test_the_formula():
    preference = Preference({"a": 4, "b": 2}, avoid=["c"], strength=0.75, saturation=0.5)

    def curve(share):
        return math.log(1 + 10_000 * share) / math.log(1 + 10_000)  # 1000 ** (1 / 0.75)

    assert preference.factor({"a": 0.9}) == 1
    assert preference.factor({"a": 0.05}) == pytest.approx(curve(0.05 / 0.5))
    assert preference.factor({"b": 0.9}) == pytest.approx(curve(0.2 + 0.8 * 2 / 4))
    assert preference.factor({"a": 0.05, "b": 0.25}) == pytest.approx(curve(0.6 * 0.25 / 0.5))
    assert preference.factor({}) == 0.25
    assert preference.factor({"a": 0.5, "c": 0.4}) == pytest.approx(0.25 / 0.4)
    assert Preference("a", avoid="c", strength=0).factor({"c": 1}) == Preference().factor({}) == 1


@pytest.mark.parametrize("strength", [0.1, 0.3, 0.6, 0.9])
def test_a_tenfold_drop_in_probability_costs_a_third_of_the_strength(strength):
    factors = Preference("a", strength=strength).factor({"a": np.array([0.8, 0.08, 0.008, 0])})
    assert factors == pytest.approx(1 - strength * np.arange(4) / 3, abs=0.01)


@given(probabilities, strengths, strengths)
def test_more_strength_never_lifts_a_page(probability, one, other):
    weak, strong = (Preference("a", strength=each) for each in sorted([one, other]))
    assert 0 < strong.factor({"a": probability}) <= weak.factor({"a": probability}) + 1e-12


@given(st.floats(1.01, 1e9), strengths.filter(lambda strength: strength > 0.03))
def test_a_preferred_genre_beats_the_others_whatever_its_weight(weight, strength):
    preference = Preference({"forum": weight, "documentation": 1}, strength=strength)
    forum, documentation, product = (
        preference.factor({"forum": 0.05, "documentation": 0.05} | {genre: 0.9})
        for genre in ("forum", "documentation", "product")
    )
    assert forum > documentation > product


@given(probabilities, probabilities, probabilities, strengths, st.floats(0.001, 1))
def test_the_bounds_rule_out_no_page_that_reaches_the_factor(a, b, c, strength, least):
    preference, scores = (
        Preference({"a": 3, "b": 1}, "c", strength=strength),
        {"a": a, "b": b, "c": c},
    )
    lowest, highest = preference.bounds(min(least, float(preference.factor(scores))))
    assert not lowest or any(scores[genre] >= bound for genre, bound in lowest.items())
    assert c <= highest["c"]


def test_it_is_a_frozen_value():
    preference = Preference({"a": 2, "b": 1}, without="c", strength=0.5)
    twins = [
        copy.deepcopy(preference),
        pickle.loads(pickle.dumps(preference)),
        Preference(**json.loads(json.dumps(preference.to_json()))),
    ]
    assert {preference, *twins} == {preference} != {preference.replace(strength=1)}
    with pytest.raises(AttributeError):
        preference.strength = 1
    with pytest.raises(TypeError):
        preference.prefer["c"] = 1


def test_numpy_numbers_are_numbers():
    preference = Preference({"a": np.float32(0.5), "b": np.int64(2)}, strength=np.float32(0.5))
    assert preference == Preference({"a": 1, "b": 4}, strength=0.5)
    assert "page_genre.scores.a" in json.dumps(preference.apply({}))


def test_an_unknown_genre_gets_a_suggestion():
    with pytest.raises(PreferenceError, match=r"did you mean 'forum'.*documentation"):
        Preference("forums").checked(PALETTE)


def test_letter_case_and_aliases_do_not_matter():
    assert Preference(only="q&a").checked(Palette(("Q&A",))).only == ("Q&A",)
    preference = Preference({"docs": 4, "Forum": 2, "documentation": 1}).checked(PALETTE)
    assert preference.prefer == {"documentation": 1, "forum": 0.5}


@pytest.mark.parametrize(
    "arguments",
    [
        {"prefer": {"a": 0}},
        {"prefer": {"a": float("nan")}},
        {"prefer": {"a": 10**400}},
        {"prefer": {"a": "2"}},
        {"strength": 2},
        {"strength": None},
        {"only": "a", "without": "a"},
    ],
)
def test_a_senseless_preference_is_refused(arguments):
    with pytest.raises(PreferenceError):
        Preference(**arguments)


@pytest.mark.parametrize(
    ("query", "topic", "only", "without"),
    [
        ('a genre:forum -genre:"how to" subgenre:b', "a subgenre:b", ["forum"], ["how to"]),
        ("kettle genre: forum", "kettle", ["forum"], []),
        ("Genre : docs -genre: “product” kettle", "kettle", ["docs"], ["product"]),
        ("genre：forum,product", "", ["forum", "product"], []),
        ('27" genre:question 32"', '27" 32"', ["question"], []),
        ("music genre: jazz", "music genre: jazz", [], []),
        ('"my genre: forum" kettle', '"my genre: forum" kettle', [], []),
        ("kettle genre:", "kettle genre:", [], []),
    ],
)
def test_genres_typed_in_a_query(query, topic, only, without):
    expected = Preference(only=only, without=without)
    assert Preference().with_query(query, PALETTE) == (topic, expected)
