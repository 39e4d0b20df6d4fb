"""What every engine must do alike."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genre_rerank import Palette, Preference, PreferenceError, Result
from genre_rerank_tools import EngineError, open_index
from genre_rerank_tools.errors import NoIndex
from tests.support import FACTS, document, store
from tests.tools.indexes import TWO_LEVELS, found, labelled

GENRES, NAMES = FACTS.palette.genres, TWO_LEVELS.palette.names


def crowd(count):
    """The preferred genres are rare and seldom best by topic, which a rescore window would miss."""
    chance = random.Random(0)
    for number in range(count):
        text = " ".join(["kettle"] * chance.randint(1, 4) + ["filler"] * chance.randint(0, 30))
        [name] = chance.choices([*NAMES, None], [1, 1, 2, 2, 20, 70, 6])
        if not name:
            yield document(f"d{number}", text)
            continue
        scores = {each: round(chance.random() ** 6 / 2, 4) for each in NAMES} | {name: 0.6}
        yield labelled(f"d{number}", text, name, **scores)


@st.composite
def preferences(draw):
    roles = {role: [] for role in ("prefer", "avoid", "only", "without", "none")}
    for name in NAMES:
        roles[draw(st.sampled_from([*roles, "none", "none"]))].append(name)
    weights = {name: draw(st.sampled_from([0.1, 0.5, 1, 3])) for name in roles["prefer"]}
    strength, saturation = draw(st.floats(0, 1)), draw(st.floats(0.05, 1))
    filters = roles["avoid"], roles["only"], roles["without"]
    return Preference(weights, *filters, strength=strength, saturation=saturation)


@pytest.mark.parametrize("query", ["kettle", ""])
def test_every_page_of_results_follows_the_formula_over_all_matches(target, query):
    index = store(open_index(target), crowd(900), TWO_LEVELS)
    plain = index.search(query, size=900)

    @settings(max_examples=15)
    @given(preferences(), st.sampled_from([1, 1, 6, 20]))
    def check(preference, page):
        kept = [hit for hit in plain.hits if preference.admits(hit.genres + hit.subgenres)]
        expected = {hit.id: hit.score * float(preference.factor(hit.scores)) for hit in kept}
        best = sorted(expected.values(), reverse=True)[20 * (page - 1) :][:20]
        results = index.search(query, preference, size=20, page=page)
        scores = [hit.score for hit in results.hits]
        assert scores == pytest.approx(best, rel=1e-4)
        assert scores == pytest.approx([expected[hit.id] for hit in results.hits], rel=1e-4)
        assert (results.total, results.facets) == (len(kept), plain.facets)

    check()


@pytest.mark.parametrize("query", ["kettle filler", ""])
def test_paging_repeats_and_loses_nothing(target, query):
    index = store(open_index(target), crowd(500), TWO_LEVELS)
    preference = Preference("forum", avoid="product")
    pages = [found(index, query, preference, size=35, page=page) for page in range(1, 17)]
    assert sorted(name for page in pages for name in page) == sorted(f"d{n}" for n in range(500))


def test_results_go_as_deep_as_the_index(target):
    pages = (document(f"d{n}", "x", "forum", forum=n % 50 / 100) for n in range(10_150))
    index, preference = store(open_index(target), pages), Preference("forum", strength=1)
    last = [index.search("", preference, size=300, page=page).hits for page in (33, 34, 35)]
    assert [len(hits) for hits in last] == [300, 250, 0]
    hits = last[0] + last[1]
    assert len({hit.id for hit in hits}) == 550
    assert [hit.scores["forum"] for hit in hits] == [0.02] * 144 + [0.01] * 203 + [0] * 203
    assert index.search("", page=10**20).hits == []


def test_indexing_again_replaces(target):
    name = "x" * 70_000
    store(open_index(target), [document(name, "old", "forum")])
    index = store(open_index(target), [document(name, "new", "product")])
    assert (found(index, "old"), found(index, "new")) == ([], [name])
    assert [page.text for page in index.pages()] == ["new"]


def test_genres_in_the_query_groups_and_unscored_pages(target):
    pages = [document("a", "x y", "Q&A"), document("b", "x", "news.local"), document("c", "x y z")]
    index = store(open_index(target), pages)
    assert found(index, "x genre:q&a") == found(index, "genre:Q&A") == ["a"]
    assert found(index, "x -genre:news.local") == ["a", "c"]
    assert found(index, "", Preference("news.local"))[0] == "b"
    assert [(g, r.hits[0].id) for g, r in index.groups("x").items()] == [
        ("news.local", "b"),
        ("Q&A", "a"),
    ]
    with pytest.raises(PreferenceError, match="did you mean 'forum'"):
        index.preference("forums")


def test_several_labels_reach_filters_and_facets(target):
    both = replace(
        document("a", "x"), result=Result(("forum", "product"), dict.fromkeys(GENRES, 0.9))
    )
    facts = FACTS._replace(palette=Palette(GENRES, multilabel=True))
    index = store(open_index(target), [both, document("b", "x", "forum")], facts)
    assert (index.search("x").total, index.search("x").facets) == (2, {"forum": 2, "product": 1})
    assert (found(index, "genre:product"), found(index, "-genre:product")) == (["a"], ["b"])


def test_another_palette_is_refused_with_the_way_out(target):
    store(open_index(target), [document("a", "x", "forum")])
    with pytest.raises(EngineError, match=r"another palette.*(new folder|--replace-palette)"):
        store(open_index(target), [], FACTS._replace(palette=Palette(("a", "b"))))


def test_pages_are_listed_and_removed(target):
    long = "x" * 600
    index = store(open_index(target), [document(name, "kettle") for name in ("a", "b", long)])
    assert (index.page(long).text, index.page("absent")) == ("kettle", None)
    assert sorted(index.ids()) == ["a", "b", long]
    index.remove(["a", long, "absent"])
    assert list(index.ids()) == found(index, "kettle") == ["b"]


def test_a_page_remembers_its_source_file(target):
    with pytest.raises(NoIndex):
        list(open_index(target).source_files())
    pages = [replace(document("a", "x"), source_file="/crawl/a.warc"), document("b", "x")]
    assert dict(store(open_index(target), pages).source_files()) == {"a": "/crawl/a.warc", "b": ""}


def test_a_stored_password_is_never_shown(target):
    url = "https://ann:secret@example.org/a"
    [hit] = store(open_index(target), [replace(document(url, "x"), url=url)]).search("x").hits
    assert (hit.id, hit.url) == ("https://example.org/a", "https://example.org/a")


def test_both_levels_reach_hits_filters_facets_and_groups(target):
    names = {"a": "question", "b": "question", "c": "discussion", "d": "forum", "e": "product"}
    index = store(open_index(target), [labelled(n, "x", names[n]) for n in names], TWO_LEVELS)
    results = index.search("x", Preference("discussion"))
    assert (results.hits[0].genre, results.hits[0].subgenre) == ("forum", "discussion")
    assert results.facets == {"forum": 4, "product": 1}
    assert results.subgenre_facets == {"forum": {"question": 2, "discussion": 1}}
    assert sorted(found(index, "x genre: question")) == ["a", "b"]
    assert sorted(found(index, "genre:forum -genre:question")) == ["c", "d"]
    totals = [
        {genre: group.total for genre, group in index.groups("x", preference).items()}
        for preference in (Preference(only="question"), Preference(avoid="product"))
    ]
    assert totals == [{"forum": 2}, {"forum": 4, "product": 1}]


def test_a_genre_is_inferred_unless_one_is_named(target):
    pages = [document("a", "kettle", "product"), document("b", "kettle and more", "forum")]
    index = store(open_index(target), pages)
    results = index.search("kettle forum", infer=True)
    assert (results.hits[0].id, results.inferred.prefer) == ("b", {"forum": 1})
    assert results.preference.strength == results.inferred.strength
    for query, options in [
        ("kettle forum", {}),
        ("kettle", {"infer": True}),
        ("kettle forum genre:product", {"infer": True}),
        ("kettle forum", {"infer": True, "wish": Preference("product")}),
    ]:
        results = index.search(query, **options)
        assert (results.hits[0].id, results.inferred) == ("a", None)


def test_collapsing_keeps_each_pages_best_chunk(target):
    def chunk(name, url, padding):
        return replace(document(name, "kettle" + " x" * padding), url=url)

    chunks = [chunk(f"a{n}", f"https://example.org/a#part-{n}", min(n, 1)) for n in range(250)]
    chunks += [chunk("b1", "https://example.org/b", 3), chunk("b0", "https://example.org/b", 2)]
    index = store(open_index(target), [*chunks, chunk("c", "", 4), chunk("d", "", 5)])
    pages = [found(index, "kettle", collapse=True, size=3, page=page) for page in (1, 2, 3)]
    assert pages == [["a0", "b0", "c"], ["d"], []]
