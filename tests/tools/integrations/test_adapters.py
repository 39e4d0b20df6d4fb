"""What holds for the adapters of every framework."""

import copy
import pickle
import subprocess
import sys

import pytest

from genre_rerank import (
    GenreModel,
    Meaning,
    ModelError,
    Page,
    Preference,
    PreferenceError,
    Result,
    from_flat,
    to_flat,
)
from tests.support import PRODUCT_TEXT, THREAD, THREAD_TEXT, lesson, need_module
from tests.tools.integrations.frameworks import FRAMEWORKS, Item

THREAD_URL = "https://forum.spokes.example/threads/light-stays-green.48211/"
PRODUCT_URL = "https://voltcart.example/products/e-bike-battery-charger-42v-2a"
FORUM = Preference("forum")

pytestmark = pytest.mark.filterwarnings("ignore:found no URL")


@pytest.fixture(params=FRAMEWORKS, ids=lambda framework: framework.name)
def framework(request):
    return request.param()


def hit(name, genre, score=None):
    scores = dict.fromkeys(("documentation", "forum", "product"), 0.0) | {genre: 1.0}
    return Item(name, to_flat(Result((genre,), scores), "test-model"), score)


def hits(scores=(0.9, 0.89, 0.88, 0.1)):
    return list(map(hit, "abcd", ("product", "forum", "documentation", "product"), scores))


def names(items):
    return "".join(item.text for item in items)


def thirds(text, **metadata):
    third = len(text) // 3 + 1
    return [Item(text[at : at + third], dict(metadata)) for at in range(0, len(text), third)]


def test_chunks_get_their_pages_genre_as_flat_values(framework):
    thread, product = thirds(THREAD_TEXT, source=THREAD_URL), thirds(PRODUCT_TEXT, url=PRODUCT_URL)
    mixed = [chunk for pair in zip(thread, product, strict=True) for chunk in pair]
    enriched = [item.metadata for item in framework.enrich(mixed)]
    assert [each["page_genre_label"] for each in enriched] == ["forum", "product"] * 3
    assert enriched[0] == enriched[2] == enriched[4] and enriched[0]["source"] == THREAD_URL
    assert {type(value) for each in enriched for value in each.values()} == {str, float, int}


def test_the_url_may_be_under_any_key(framework):
    chunks = thirds(THREAD_TEXT, link=THREAD_URL)
    with pytest.warns(UserWarning, match="found no URL.*url_key"):
        assert len({str(item.metadata) for item in framework.enrich(chunks)}) == 3
    assert len({str(item.metadata) for item in framework.enrich(chunks, url_key="link")}) == 1


def test_a_whole_page_of_markup_is_read_as_html(framework, model):
    [item] = framework.enrich([Item(THREAD + "</html>", {"url": THREAD_URL})])
    assert [from_flat(item.metadata)] == model.classify([Page(html=THREAD, url=THREAD_URL)])


def test_an_empty_chunk_is_kept_and_says_why_it_has_no_genre(framework):
    empty, thread = framework.enrich([Item("", {}), Item(THREAD_TEXT, {})])
    assert empty.metadata["page_genre_error"] and "page_genre_label" not in empty.metadata
    assert framework.rerank([empty, thread], preference=FORUM)[1].text == ""
    assert framework.enrich([]) == framework.rerank([], preference=FORUM, infer=True) == []


def test_enriching_again_leaves_nothing_of_the_earlier_palette(framework, small_model):
    once = framework.enrich([Item(THREAD_TEXT, {"page_genre_note": "mine"})])
    [again] = framework.enrich(once, model=small_model)
    assert set(from_flat(again.metadata).scores) == {"forum", "manual", "shop"}
    assert again.metadata["page_genre_note"] == "mine"


@pytest.mark.parametrize(
    "scores", [(0.9, 0.89, 0.88, 0.1), (-1, -1.1, -1.2, -9), (0.1, 0.2, 0.3, 1.7), [None] * 4]
)
def test_the_preferred_genre_rises_over_similarities_distances_and_ranks(framework, scores):
    reranked = framework.rerank(hits(scores), preference=FORUM)
    assert names(reranked) == "bacd"
    assert [item.score for item in reranked] == sorted((i.score for i in reranked), reverse=True)
    assert names(framework.rerank(hits(scores))) == "abcd"


def test_filters_aliases_and_the_limit(framework):
    assert names(framework.rerank(hits(), preference=Preference(without="product"))) == "bc"
    assert names(framework.rerank(hits(), preference="docs", limit=2)) == "ca"
    with pytest.raises(PreferenceError, match="did you mean 'forum'"):
        framework.rerank(hits(), preference="forums")
    with pytest.raises(PreferenceError, match="1 or more"):
        framework.rerank(hits(), limit=-1)


def test_the_query_sets_the_preference_only_if_asked_and_none_is_named(framework):
    assert names(framework.rerank(hits(), "charger docs")) == "abcd"
    assert names(framework.rerank(hits(), "charger docs", infer=True)) == "cabd"
    assert names(framework.rerank(hits(), "charger jobs", infer=True)) == "abcd"
    assert names(framework.rerank(hits(), "charger docs", infer=True, preference=FORUM)) == "bacd"


def test_chunks_with_no_genre_are_classified_and_the_callers_are_left_alone(framework):
    items = [Item(PRODUCT_TEXT, {"url": PRODUCT_URL}), Item(THREAD_TEXT, {"url": THREAD_URL})]
    given = list(map(framework.wrap, items))
    before = copy.deepcopy(given)
    reranked = framework.run_reranker(framework.reranker(preference=FORUM), given, "charger")
    labels = [framework.unwrap(each).metadata["page_genre_label"] for each in reranked]
    assert labels == ["forum", "product"]
    framework.run_enricher(framework.adapters.GenreEnricher(), given)
    assert given == before


def test_the_field_that_enrich_writes_is_understood(framework):
    stored = {"label": "forum", "scores": {"forum": 1.0, "product": 0.0}}
    items = [hit("a", "product"), Item("b", {"page_genre": stored})]
    assert names(framework.rerank(items, preference=FORUM)) == "ba"


def test_palettes_are_never_mixed(framework, small_model):
    forum, shop = (Item(lesson(genre, 99).page.text, {}) for genre in ("forum", "shop"))
    items = [*framework.enrich([forum], model=small_model), shop]
    with pytest.raises(PreferenceError, match="pass the model that enriched them"):
        framework.rerank(items, preference="shop")
    assert framework.rerank(items, preference="shop", model=small_model)[0].text == shop.text


def test_a_models_own_cues_and_aliases_count(framework, small_model, tmp_path):
    model = GenreModel.load(small_model)
    model.palette = model.palette.with_glossary({"shop": Meaning("", ("mall",), ("bargain",))})
    model.save(file := tmp_path / "own.model")
    forum, shop = (Item(lesson(genre, 99).page.text, {}) for genre in ("forum", "shop"))
    by_cue = framework.rerank([forum, shop], "kettle bargain", infer=True, model=file)
    by_alias = framework.rerank([forum, shop], preference="mall", model=file)
    assert by_cue[0].text == by_alias[0].text == shop.text


def test_a_missing_model_is_named(framework, tmp_path):
    with pytest.raises(ModelError, match=r"gone\.model"):
        framework.enrich([Item(THREAD_TEXT, {})], model=tmp_path / "gone.model")


def test_a_reranker_survives_pickling(framework):
    reranker = pickle.loads(pickle.dumps(framework.reranker(preference=FORUM, limit=1)))
    reranked = framework.run_reranker(reranker, list(map(framework.wrap, hits())), "charger")
    assert names(map(framework.unwrap, reranked)) == "b"


def test_importing_the_adapters_reaches_no_network():
    for each in FRAMEWORKS:
        need_module(each.package)
    script = """
import os, sys
reaching = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
sys.addaudithook(lambda event, _: event in reaching and os._exit(3))
from genre_rerank_tools.integrations import haystack, langchain, llama_index
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_missing_framework_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "haystack", None)
    monkeypatch.delitem(sys.modules, "genre_rerank_tools.integrations.haystack", raising=False)
    with pytest.raises(ImportError, match=r"pip install '\.\[haystack\]'"):
        __import__("genre_rerank_tools.integrations.haystack")
