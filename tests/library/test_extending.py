"""Corrections, rules, new genres and other names."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import GenreModel, ModelError, Page, Rules
from genre_rerank.learning import Example, extend
from genre_rerank_tools import read_sources
from tests.support import DEMO, FIXTURES, PRODUCT, THREAD, lesson, lessons

PAGES = {entry.path.stem: entry.load() for entry in read_sources([DEMO / "pages.csv"])}


@pytest.fixture
def saved(tmp_path):
    def through_a_file(model):
        model.save(tmp_path / "model")
        return GenreModel.load(tmp_path / "model")

    return through_a_file


def labels(model, *pages):
    return [result.labels for result in model.classify(pages)]


def test_a_corrected_page_follows_in_each_medium_and_no_other_changes(model, saved):
    page = PAGES["service-repair"]
    corrected = saved(extend(model, [Example(page, "FAQ")]))
    assert labels(corrected, page, page.without_html()) == [("documentation", "faq")] * 2
    assert corrected.palette == model.palette and corrected.explain(page).correction == page.id
    others = [each for each in PAGES.values() if each is not page]
    assert labels(corrected, *others) == labels(model, *others)


def test_a_page_much_like_a_corrected_one_follows(model):
    page = PAGES["product-charger"]
    sibling = Page(html=page.html.replace("42 V", "54 V"), url=page.url.replace("42v", "54v"))
    assert labels(extend(model, [Example(page, "record")]), sibling) == [("record",)]


def test_a_later_correction_replaces_an_earlier_one(model):
    page = PAGES["service-repair"]
    twice = extend(extend(model, [Example(page, "faq")]), [Example(page, "about")])
    assert labels(twice, page) == [("about",)] and len(twice.heads["html"].corrections) == 1


def test_a_correction_may_name_a_family_an_alias_or_none(model):
    pages = PAGES["service-repair"], PAGES["listing-news"], PAGES["thread-cold"]
    corrected = extend(model, map(Example, pages, ["article", "docs", "none"]))
    assert [r.genre for r in corrected.classify(pages)] == ["article", "documentation", None]


def test_corrections_from_many_sites_leave_the_families_whole(model):
    fixes = [Example(page, "guide" if n % 4 else "blog") for n, page in enumerate(PAGES.values())]
    assert extend(model, fixes).palette == model.palette


def test_a_misspelt_correction_is_refused(model):
    with pytest.raises(ModelError, match="did you mean 'forum'"):
        extend(model, [Example(Page(html=THREAD), "forums")])


def test_rules_decide_even_with_nothing_to_read_and_are_named(model, saved):
    rules = [
        ("docs.acme.example/login*", "none"),
        ("docs.acme.example/*", "Manual"),
        ("*/f/*", "forum"),
    ]
    ruled = saved(extend(model, rules=rules))
    urls = [
        "https://www.docs.acme.example/a",
        "https://docs.acme.example/login",
        "https://b.example",
    ]
    pages = [Page(html=PRODUCT, url=url) for url in urls] + [Page(url="http://DOCS.acme.example")]
    manual = ("documentation", "manual")
    assert labels(ruled, *pages) == [manual, (), ("product",), manual]
    assert ruled.explain(pages[0]).rule == "docs.acme.example/* manual"
    assert labels(ruled, Page(html=THREAD, url="https://c.example/f/1")) == [
        ("forum", "discussion")
    ]


def test_rules_and_corrections_outlive_a_renaming(model):
    page = PAGES["service-repair"]
    own = extend(model, [Example(page, "product")], rules=[("*/buy/*", "product")])
    renamed = extend(own, rename={"product": "goods"})
    assert labels(renamed, page, Page(url="https://a.example/buy/1")) == [("goods",)] * 2


def test_a_rule_for_an_unknown_genre_is_refused(model):
    with pytest.raises(ModelError, match="unknown genre 'poems'"):
        extend(model, rules=[("*/poems/*", "poems")])


@given(st.text("ab/?[].+", min_size=1), st.text("ab/?[].+"))
def test_only_the_star_is_special_in_a_pattern(path, rest):
    rules = Rules([(f"a.example/{path}*", "x")])
    assert rules.first_for(f"https://a.example/{path}{rest}")
    assert not rules.first_for(f"https://a.example/c{path}{rest}")


def test_genres_are_renamed_and_merged(model, saved):
    merged = saved(extend(model, rename={"product": "shop", "collection": "shop"}))
    [before], [after] = (each.classify([Page(html=PRODUCT)]) for each in (model, merged))
    assert after.genre == "shop"
    both = before.scores["product"] + before.scores["collection"]
    assert after.scores["shop"] == pytest.approx(both, abs=1e-5)


def test_a_name_in_another_letter_case_is_the_same_genre(model):
    merged = extend(model, rename={"product": "Forum"})
    assert [name for name in merged.palette.names if name.lower() == "forum"] == ["forum"]
    assert labels(merged, Page(html=PRODUCT)) == [("forum",)]


def test_a_family_may_take_the_name_of_a_member(model):
    page = PAGES["article-battery-life"]
    [before], [after] = (
        m.classify([page]) for m in (model, extend(model, rename={"article": "blog"}))
    )
    assert after.genre == "blog"
    assert after.scores["blog"] == pytest.approx(before.scores["article"], abs=1e-5)


def test_a_new_genre_may_join_a_family(model):
    examples = [
        replace(each, genres="documentation", subgenres="stub") for each in lessons("manual")
    ]
    extended, page = extend(model, examples), lesson("manual", 99).page
    assert labels(extended, page, Page(html=THREAD)) == [
        ("documentation", "stub"),
        ("forum", "discussion"),
    ]
    assert extended.explain(page).features["words"]


def test_examples_of_one_subgenre_make_it_a_genre(model, data):
    recipes = [Example(e.load(), e.genres) for e in read_sources([data / "recipes/labels.csv"])]
    extended = extend(model, recipes[:30])
    found = extended.classify(example.page for example in recipes[30:])
    assert sum(result.genre == "recipe" for result in found) >= 81
    assert extended.classify([Page(html=THREAD)])[0].genre == "forum"


def test_a_model_of_the_first_format_takes_corrections_and_rules(saved):
    old, page = GenreModel.load(FIXTURES / "format-1/default.model"), lesson("shop", 1).page
    new = saved(extend(old, [Example(page, "manual")], rules=[("*/in", "none")]))
    assert labels(new, page, Page(url="https://a.example/in")) == [("manual",), ()]
