"""What every engine must do alike."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genre_rerank import GenreRerankError, Palette, Preference, PreferenceError, Result
from genre_rerank_tools import EngineError, open_index
from tests.support import FACTS, document, store

pytestmark = pytest.mark.filterwarnings("ignore:the server has no english analyzer")
GENRES = FACTS.palette.genres


def crowd(count):
    """The wished genres are rare and seldom best by topic, which a rescore window would miss."""
    chance = random.Random(0)
    for number in range(count):
        text = " ".join(["kettle"] * chance.randint(1, 4) + ["filler"] * chance.randint(0, 30))
        [genre] = chance.choices([*GENRES, None], [1, 3, 20, 70, 6])
        scores = {g: round(chance.random() ** 6 / 2, 4) for g in GENRES} | {genre: 0.6}
        yield (
            document(f"d{number}", text, genre, **scores) if genre else document(f"d{number}", text)
        )


@st.composite
def wishes(draw):
    roles = {
        g: draw(st.sampled_from(["prefer", "avoid", "only", "without", "", ""])) for g in GENRES
    }
    having = {
        role: [g for g in GENRES if roles[g] == role] for role in ("avoid", "only", "without")
    }
    weights = {g: draw(st.sampled_from([0.1, 0.5, 1, 3])) for g in GENRES if roles[g] == "prefer"}
    strength, saturation = draw(st.floats(0, 1)), draw(st.floats(0.05, 1))
    return Preference(weights, **having, strength=strength, saturation=saturation)


def formula(wish, scores):
    lifts = (w * min(1, scores.get(g, 0) / wish.saturation) for g, w in wish.prefer.items())
    drops = (wish.floor / max(wish.floor, scores.get(g, 0)) for g in wish.avoid)
    return max(wish.floor, max(lifts, default=1)) * min(drops, default=1)


def found(index, query, wish=None, **options):
    return [hit.id for hit in index.search(query, wish, **options).hits]


def test_the_engine_and_rerank_follow_the_formula_over_all_matches(target):
    index = store(open_index(target), crowd(900))
    plain = index.search("kettle", size=900)

    @settings(max_examples=30)
    @given(wishes())
    def check(wish):
        kept = [hit for hit in plain.hits if wish.admits(hit.genres)]
        expected = {hit.id: hit.score * formula(wish, hit.scores) for hit in kept}
        best = sorted(expected.values(), reverse=True)
        results = index.search("kettle", wish, size=20)
        assert [hit.score for hit in results.hits] == pytest.approx(best[:20], rel=1e-4)
        assert [hit.score for hit in results.hits] == pytest.approx(
            [expected[h.id] for h in results.hits], rel=1e-4
        )
        assert (results.total, results.facets) == (len(kept), plain.facets)
        reranked = wish.rerank(map(vars, plain.hits))
        assert {hit["id"]: hit["score"] for hit in reranked} == pytest.approx(expected)

    check()


def test_paging_repeats_and_loses_nothing(target):
    index, wish = store(open_index(target), crowd(500)), Preference("forum", avoid="product")
    pages = [found(index, "kettle filler", wish, size=35, page=page) for page in range(1, 17)]
    assert sorted(name for page in pages for name in page) == sorted(f"d{n}" for n in range(500))
    with pytest.raises(GenreRerankError, match="10,000"):
        index.search("kettle", size=100, page=101)


def test_queries_as_people_type_them(target):
    texts = {
        "code": "what's new in c++ and a-b tests, the title of this unclosed case",
        "chinese": "请问电池充不进电怎么办",
        "apart": "电视和水池",
        "japanese": "バッテリーが充電できません",
        "order": "green light",
        "reversed": "light green",
    }
    index = store(open_index(target), [document(n, text, "forum") for n, text in texts.items()])
    for query in "c++", "what's", "a-b", '"unclosed', "title:", "title:*", "NEW \ud83d", "(tests":
        assert found(index, query) == ["code"], query
    assert found(index, "电池") == found(index, "电池充不进电的原因") == ["chinese"]
    assert found(index, "バッテリー") == found(index, "充電") == ["japanese"]
    assert found(index, '"green light"') == ["order"]
    assert (index.search("").total, index.search("?!").total) == (6, 0)


def test_stemming(tmp_path, opensearch):
    for each in tmp_path, opensearch.target:
        assert found(store(open_index(each), [document("a", "charging batteries")]), "battery") == [
            "a"
        ]


def test_a_snippet_marks_the_match_and_stays_text(target):
    text = "Früher ein Wort. " * 900 + "Ünd <b>the</b> kettle boils. " + "More. " * 200_000
    [hit] = store(open_index(target), [document("a", text)]).search("kettle").hits
    assert [hit.snippet[start:stop] for start, stop in hit.marks] == ["kettle"]
    assert "<b>the</b>" in hit.snippet and len(hit.snippet) <= 400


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
    assert sorted(index.ids()) == ["a", "b", long]
    index.remove(["a", long, "absent"])
    assert list(index.ids()) == found(index, "kettle") == ["b"]
