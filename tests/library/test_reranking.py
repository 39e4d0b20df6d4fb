"""`Preference.order`, and `rerank` on hits in the forms that engines return."""

import math
from collections import namedtuple
from dataclasses import dataclass, make_dataclass
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import Enricher, GenreModel, Page, Preference, PreferenceError, Result
from tests.support import PRODUCT_TEXT, THREAD_TEXT

PREFERENCE = Preference("forum")
# Distinct scores, the best first, each with its page's probability of `forum`.
rankings = st.lists(
    st.tuples(st.integers(1, 1000), st.floats(0, 1)),
    min_size=1,
    max_size=30,
    unique_by=lambda hit: hit[0],
).map(lambda hits: sorted(hits, reverse=True))


def result(forum):
    scores = {"forum": forum, "product": 1 - forum}
    return Result((max(scores, key=scores.get),), scores)


def stored(forum):
    return {"page_genre": {"label": result(forum).genre, "scores": result(forum).scores}}


def hit(name, score, forum):
    return {"_id": name, "_score": score, "_source": stored(forum)}


def names(hits):
    return "".join(each["_id"] for each in hits)


def positions(scores, forums, preference=PREFERENCE):
    return [placed.position for placed in preference.order(scores, list(map(result, forums)))]


def test_the_factor_multiplies_a_score_made_from_the_rank():
    placed = PREFERENCE.order([8, 1, 5, 5], list(map(result, [0, 1, 1, 0])))
    assert [each.position for each in placed] == [2, 1, 0, 3]
    assert [each.score for each in placed] == pytest.approx(
        [8 * math.sqrt(60 / 61), 8 * math.sqrt(60 / 63), 8 * 0.2, 8 * math.sqrt(60 / 61) * 0.2]
    )


@given(rankings, st.floats(0, 1))
def test_strength_means_the_same_for_every_kind_of_score(ranking, strength):
    bm25, forums = zip(*ranking, strict=True)
    preference = Preference("forum", strength=strength)
    cosine = [0.8 + score / 10_000 for score in bm25]
    fused = [1 / (60 + rank) for rank in range(len(bm25))]
    logits = [score / 50 - 11 for score in bm25]
    sigmoid = [1 / (1 + math.exp(-logit)) for logit in logits]
    for scores in cosine, fused, logits, sigmoid, [None] * len(bm25):
        assert positions(scores, forums, preference) == positions(bm25, forums, preference)


@given(rankings, st.data())
def test_one_negative_or_missing_score_leaves_the_order_alone(ranking, data):
    scores, forums = zip(*ranking, strict=True)
    expected = positions(scores, forums)
    assert positions([*scores[:-1], -0.01], forums) == expected
    gap = data.draw(st.integers(0, len(scores) - 1))
    assert positions([*scores[:gap], None, *scores[gap + 1 :]], forums) == expected


def test_scores_still_count_when_one_is_missing():
    assert positions([1, None, 9, 5], [1, 1, 1, 1]) == [2, 1, 3, 0]


@pytest.mark.parametrize("scores", [(3, 2.9, 1), (-1, -1.1, -9), (0, 0, 0), (None, None, None)])
def test_rerank_lifts_and_filters_whatever_the_scores(scores):
    hits = list(map(hit, "abc", scores, (0, 1, 0)))
    assert names(PREFERENCE.rerank(hits)) == "bac"
    assert names(Preference().rerank(hits)) == "abc"
    assert names(Preference(without="forum").rerank(hits)) == "ac"


def test_scores_are_kept_when_nothing_weighs_them():
    hits = list(map(hit, "abc", (3, -1, -2), (0, 1, 0)))
    assert Preference("forum", strength=0).rerank(hits) == hits
    assert Preference(only="product").rerank(hits) == [hits[0], hits[2]]
    assert PREFERENCE.rerank([]) == []


def test_filters_test_both_levels():
    scores = {"forum": 1, "question": 0.5, "discussion": 0.5}
    results = [Result(("forum",), scores, subgenres=(name,)) for name in ("discussion", "question")]
    assert Preference(only="qa").order([2, 1], results) == [(1, 1)]
    assert Preference(only="forum", without="question").order([2, 1], results) == [(0, 2)]


def test_a_subgenre_may_be_preferred_among_hits_scored_before_it_existed():
    genres = "article collection documentation forum listing product service".split()
    old = Result(("article",), dict.fromkeys(genres, 0.0) | {"article": 1.0})
    assert Preference("blog").order([1], [old]) == [(0, pytest.approx(0.2))]
    with pytest.raises(PreferenceError, match="unknown genre 'blog'"):
        Preference("blog").order([1], [result(1)])


@dataclass(frozen=True)
class Point:
    score: float
    payload: dict


@pytest.mark.parametrize(
    "form",
    [
        lambda score, document: {"score": score, **document},
        lambda score, document: {"score": score, "metadata": document},
        lambda score, document: SimpleNamespace(score=score, meta=document),
        lambda score, document: SimpleNamespace(
            score=score, node=SimpleNamespace(metadata=document)
        ),
        lambda score, document: {"_score": score, "_source": {"metadata": document}},
        Point,
    ],
)
def test_each_hit_comes_back_as_a_copy_in_its_own_form(form):
    hits = [form(2, stored(0)), form(2, stored(1))]
    assert PREFERENCE.rerank(hits) == [form(2, stored(1)), form(2 * 0.2, stored(0))]
    assert hits == [form(2, stored(0)), form(2, stored(1))]


def test_hits_that_have_no_genre_are_classified():
    hits = [
        {"_id": "a", "score": 2, "text": PRODUCT_TEXT},
        {"_id": "b", "score": 1.9, "text": THREAD_TEXT},
    ]
    assert names(PREFERENCE.rerank(hits)) == "ba"
    assert names(PREFERENCE.rerank(hits, classify=False)) == "ab"
    assert PREFERENCE.order([2, 1], [result(0), Page(text=THREAD_TEXT)])[0].position == 1


def test_the_chunks_of_a_page_are_classified_as_one_and_all_in_one_call(model):
    calls = []

    def classify(pages):
        calls.append([page.text for page in pages])
        return model.classify(pages)

    chunks = [("/a", THREAD_TEXT), ("/b", PRODUCT_TEXT), ("/a", "Add to cart. $5. In stock.")]
    hits = [{"_id": str(n), "url": url, "text": text} for n, (url, text) in enumerate(chunks)]
    classifier = SimpleNamespace(palette=model.palette, classify=classify)
    assert names(Preference(only="forum").rerank(hits, classifier)) == "02"
    assert calls == [[f"{THREAD_TEXT}\n{chunks[2][1]}", PRODUCT_TEXT]]


def test_palettes_are_never_mixed(small_model):
    model = GenreModel.load(small_model)
    hits = [*Enricher(model, url="")([{"text": PRODUCT_TEXT}]), {"text": THREAD_TEXT}]
    with pytest.raises(PreferenceError, match="another palette"):
        PREFERENCE.rerank(hits)
    assert len(PREFERENCE.rerank(hits, model)) == 2


@pytest.mark.parametrize(
    ("hits", "cause"),
    [
        ([{"_id": "a", "_score": 1, "_source": {"title": "only"}}], "no hit has the field"),
        ([hit("a", float("nan"), 1)], "finite number"),
        ([hit("a", 10**400, 1)], "finite number"),
        ([hit("a", "high", 1)], "finite number"),
        (hit("a", 1, 1), "list of hits"),
        (["a"], "not a str"),
    ],
)
def test_what_cannot_be_reranked_is_refused(hits, cause):
    with pytest.raises(PreferenceError, match=cause):
        PREFERENCE.rerank(hits)


def test_a_misspelt_genre_is_caught_by_the_hits_scores():
    with pytest.raises(PreferenceError, match="did you mean 'forum'"):
        Preference("forums").rerank([hit("a", 1, 1)])


def test_the_genres_of_a_search_hit_are_taken_as_they_are_spelt():
    found = {"score": 2, "genre": "50%25", "scores": {"50%25": 1, "other": 0}}
    assert Preference("50%25").rerank([found]) == [found]


@pytest.mark.parametrize(
    "kind",
    [namedtuple("Hit", "score metadata"), make_dataclass("Hit", ["score", "metadata"], slots=True)],
)
def test_hits_that_have_no_attribute_dict(kind):
    first, second = PREFERENCE.rerank([kind(2, stored(0)), kind(1, stored(1))])
    assert first.metadata == stored(1) and second == kind(pytest.approx(0.4), stored(0))
