import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import GenreRerankError, Result, flat_keys, from_flat, to_flat

NAMES = st.sampled_from(["Q&A", "news.local", "a_x26_", "_x", "é_"]) | st.text(min_size=1)
FORUM = Result(("forum",), {"forum": 0.75, "job": 0.25}, subgenres=("question",))


@given(st.dictionaries(NAMES.filter(lambda name: "|" not in name), st.floats(0, 1), min_size=1))
def test_any_genres_come_back_from_keys_that_every_store_accepts(scores):
    result = Result(tuple(scores)[:2], scores, subgenres=tuple(scores)[2:])
    flat = to_flat(result, "model")
    assert all(re.fullmatch(r"\w+", key, re.ASCII) for key in flat)
    assert from_flat({"url": "x", **flat}) == result
    assert set(flat_keys({"url": "x", **flat})) == set(flat)


def test_the_keys_of_format_1():
    assert to_flat(FORUM, "abc", "kind") == {
        "kind_label": "forum",
        "kind_subgenre": "question",
        "kind_model": "abc",
        "kind_score_forum": 0.75,
        "kind_score_job": 0.25,
        "kind_format": 1,
    }


def test_no_genre_is_told_apart_from_no_result():
    assert from_flat(to_flat(Result(error="too short"), "abc")) == Result(error="too short")
    assert from_flat({"url": "x", 3: "y"}) is None


def test_a_store_may_add_nulls_and_turn_numbers_into_text():
    flat = {key: str(value) for key, value in to_flat(FORUM, "abc").items()}
    assert from_flat(flat | {"page_genre_error": None, "page_genre_score_faq": None}) == FORUM


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"page_genre_format": 2}, "upgrade"), ({"page_genre_score_job": "high"}, "damaged")],
)
def test_what_cannot_be_read_is_refused(change, cause):
    with pytest.raises(GenreRerankError, match=cause):
        from_flat(to_flat(FORUM, "abc") | change)
