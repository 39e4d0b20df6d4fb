import pytest

from genre_rerank import Enricher, GenreModel, Palette, Preference, PreferenceError
from tests.support import PRODUCT_TEXT, THREAD_TEXT

WISH = Preference("forum")
MATCH = {"match": {"text": "x"}}


def hit(name, score, forum):
    scores = {"forum": forum, "product": 1 - forum}
    genre = {"label": max(scores, key=scores.get), "scores": scores}
    return {"_id": name, "_score": score, "_source": {"page_genre": genre}}


def names(hits):
    return "".join(each["_id"] for each in hits)


def test_the_formula():
    wish = Preference({"a": 4, "b": 2}, avoid=["c"], strength=0.8, saturation=0.3)
    assert wish.factor({"a": 0.9}) == 1
    assert wish.factor({"a": 0.15}) == pytest.approx(0.15 / 0.3)
    assert wish.factor({"b": 0.9}) == pytest.approx(2 / 4)
    assert wish.factor({}) == pytest.approx(0.2)
    assert wish.factor({"a": 0.5, "c": 0.4}) == pytest.approx(0.2 / 0.4)
    assert Preference("a", avoid="c", strength=0).factor({"c": 1}) == Preference().factor({}) == 1


def test_an_unknown_genre_gets_a_suggestion(model):
    with pytest.raises(PreferenceError, match=r"did you mean 'forum'.*article"):
        Preference("forums").checked(model.palette)


def test_letter_case_does_not_matter():
    assert Preference(only="q&a").checked(Palette(("Q&A",))).only == ("Q&A",)


@pytest.mark.parametrize(
    "arguments",
    [
        {"prefer": {"a": 0}},
        {"prefer": {"a": float("nan")}},
        {"strength": 2},
        {"only": "a", "without": "a"},
    ],
)
def test_a_senseless_wish_is_refused(arguments):
    with pytest.raises(PreferenceError):
        Preference(**arguments)


def test_genres_typed_in_a_query():
    topic, wish = Preference().with_query('a genre:forum -genre:"how to" subgenre:b')
    assert (topic, wish.only, wish.without) == ("a subgenre:b", ("forum",), ("how to",))


@pytest.mark.parametrize(
    "scores", [(3, 2.9, 1), (-1, -1.1, -9), (0.2, 0.19, -0.4), (0, 0, 0), (None, None, None)]
)
def test_rerank_lifts_the_wished_genre_whatever_the_scores(scores):
    hits = list(map(hit, "abc", scores, (0, 1, 0)))
    assert names(WISH.rerank(hits)) == "bac"
    assert names(Preference().rerank(hits)) == "abc"
    assert names(Preference(without="forum").rerank(hits)) == "ac"


def test_rerank_classifies_hits_that_have_no_genre():
    hits = [
        {"_id": "a", "score": 2, "text": PRODUCT_TEXT},
        {"_id": "b", "score": 1.9, "text": THREAD_TEXT},
    ]
    assert names(WISH.rerank(hits)) == "ba"
    assert names(WISH.rerank(hits, classify=False)) == "ab"


def test_rerank_never_mixes_palettes(small_model):
    hits = [
        *Enricher(GenreModel.load(small_model))([{"text": PRODUCT_TEXT}]),
        {"text": THREAD_TEXT},
    ]
    with pytest.raises(PreferenceError, match="another palette"):
        WISH.rerank(hits)
    assert len(WISH.rerank(hits, GenreModel.load(small_model))) == 2


def test_rerank_says_when_it_has_nothing_to_go_by():
    with pytest.raises(PreferenceError, match="no hit has the field"):
        WISH.rerank([{"_id": "a", "_score": 1, "_source": {"title": "only"}}])
    with pytest.raises(PreferenceError, match="did you mean"):
        Preference("forums").rerank([hit("a", 1, 1)])


def test_rerank_takes_the_genres_of_a_search_hit_as_they_are_spelt():
    found = {"score": 2, "genre": "50%25", "scores": {"50%25": 1, "other": 0}}
    assert Preference("50%25").rerank([found]) == [found]
