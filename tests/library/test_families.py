"""Training with subgenres, walls and every form of a page."""

from dataclasses import replace

import numpy as np
import pytest

from genre_rerank import GenreModel, ModelError, Page
from genre_rerank.learning import Corpus, Example, Form, train
from genre_rerank.model.classes import Classes
from tests.support import THREAD, THREAD_TEXT, lesson, lessons


def in_family(examples, family):
    return [replace(each, genres=family, subgenres=each.genres) for each in examples]


def walls(count=12):
    html = "<title>Members only</title><form>Your badge and your secret word, please.</form>"
    return [Example(Page(html=html, url=f"https://wall{n}.example/"), "None") for n in range(count)]


def test_a_subgenre_column_makes_families(tmp_path):
    train([*in_family(lessons("forum", "manual"), "help"), *lessons("shop")]).save(tmp_path / "m")
    model = GenreModel.load(tmp_path / "m")
    assert model.palette.genres == ("help", "shop")
    assert model.palette.families == {"help": ("forum", "manual")}
    thread, shop = model.classify([lesson("forum", 99).page, lesson("shop", 99).page])
    assert (thread.labels, shop.labels, shop.subgenre) == (("help", "forum"), ("shop",), None)
    members = thread.scores["forum"] + thread.scores["manual"]
    assert thread.scores["help"] == pytest.approx(members, abs=1e-5)


def test_pages_of_a_family_need_not_all_have_a_subgenre():
    plain = [replace(each, genres="help") for each in lessons("manual")]
    model = train([*in_family(lessons("forum"), "help"), *plain, *lessons("shop")])
    results = model.classify([lesson("manual", 99).page, lesson("forum", 99).page])
    assert [result.labels for result in results] == [("help",), ("help", "forum")]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([("a", "x"), ("b", "X")], "subgenre of both"),
        ([("a", "b"), ("b", "c")], "cannot have subgenres"),
        ([(["a", "b"], "x")], "a subgenre for each"),
    ],
)
def test_families_that_contradict_each_other_are_named(labels, message):
    with pytest.raises(ModelError, match=message):
        Corpus(Example(Page(), genre, subgenres=subgenre) for genre, subgenre in labels)


def test_the_genre_is_the_likeliest_family_and_a_wall_takes_nothing_from_the_scores():
    classes = Classes.of({"blog": "article", "news": "article", "shop": "shop", "none": "none"})
    page, wall = classes.results(np.array([[0.2, 0.3, 0.1, 0.4], [0.1, 0.1, 0.6, 0.2]]))
    assert page.labels == ("article", "news")
    assert page.scores == pytest.approx(
        {"article": 5 / 9, "blog": 2 / 9, "news": 3 / 9, "shop": 4 / 9}, abs=1e-6
    )
    assert (wall.genre, wall.scores, wall.failed) == (None, {}, False)


def test_walls_are_learnt_from_the_label_none():
    model = train([*lessons(), *walls()])
    wall, shop = model.classify([walls(99)[-1].page, lesson("shop", 99).page])
    assert "none" not in model.palette.names
    assert (wall.genre, wall.failed, shop.genre) == (None, False, "shop")


def test_without_that_label_phrases_catch_walls_but_deny_no_thread_for_its_title():
    wall = Page(html="<title>502 Bad Gateway</title><h1>Bad Gateway</h1>" + "Try it later. " * 5)
    thread = Page(html=lesson("forum", 3).page.html * 2, title="502 Bad Gateway")
    assert [result.genre for result in train(lessons()).classify([wall, thread])] == [None, "forum"]


def test_each_form_keeps_what_it_says_and_no_more():
    page = Page(html=THREAD, url="https://example.org/t/1")
    bare, chunk = Form("text", url=False, title=False)(page), Form("text", "chunk")(page)
    assert (bare.text, bare.url, bare.title, bare.has_html) == (THREAD_TEXT, "", "", False)
    assert (len(chunk.text), chunk.url, chunk.title) == (800, page.url, page.title)
    assert chunk.text in page.main_text
