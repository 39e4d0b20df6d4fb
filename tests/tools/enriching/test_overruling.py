"""The owner's word holds: a label set by hand in a document, and a rule in the model."""

from genre_rerank import Palette
from genre_rerank.learning import extend
from genre_rerank_tools import open_index
from genre_rerank_tools.enriching import api
from genre_rerank_tools.enriching.pinning import edited_name, pinned_name
from tests.support import PRODUCT_TEXT
from tests.tools.enriching.indexes import fill, load, stored, thread, update


def test_a_label_set_by_hand_outlives_new_text_and_force(server, enrich):
    fill(server)
    enrich()
    update(server, "0", {"page_genre": {"label": "documentation"}})
    update(server, "1", {"page_genre": {"label": "no such genre"}})
    summary = enrich()
    assert summary.done == 1 and "set by hand" in summary.failures["1"]
    update(server, "0", {"body": PRODUCT_TEXT})
    enrich(force=True)
    assert stored(server) == {"0": "documentation", "1": "no such genre", "2": "forum"}
    assert stored(server, "scores")["0"]["documentation"] == 1
    server.put("0", thread())
    update(server, "1", {"page_genre": None})
    assert enrich().done == 2 and set(stored(server).values()) == {"forum"}


def test_a_subgenre_set_by_hand_is_kept_too(opensearch):
    fill(opensearch, 4)
    index = open_index(opensearch.target)
    api.enrich(index)
    [other] = set(index.palette.subgenres("forum")) - set(stored(opensearch, "subgenre").values())
    update(opensearch, "0", {"page_genre": {"subgenre": other}})
    update(opensearch, "1", {"page_genre": {"label": "article", "subgenre": "news"}})
    update(opensearch, "2", {"page_genre": {"label": "docs"}})
    update(opensearch, "3", {"page_genre": {"subgenre": "blog"}})
    assert api.enrich(index).done == 4 and api.enrich(index).due == 0
    api.enrich(index, force=True)
    assert stored(opensearch) == {
        "0": "forum",
        "1": "article",
        "2": "documentation",
        "3": "article",
    }
    assert stored(opensearch, "subgenre") == {"0": other, "1": "news", "2": None, "3": "blog"}


def test_a_subgenre_that_a_new_palette_moves_is_not_taken_for_one_set_by_hand():
    scores = {"article": 0.6, "guide": 0.4, "news": 0.2, "docs": 0.4, "manual": 0.3, "api": 0.1}
    guide = {"label": "article", "subgenre": "guide", "scores": scores}
    manual = {"label": "docs", "subgenre": "manual", "scores": scores | {"docs": 0.61}}
    families = {"article": ("news",), "docs": ("api", "guide", "manual")}
    moved = Palette(("article", "docs"), families=families)
    promoted = Palette(("article", "docs", "guide"), families={"article": ("news",)})
    assert not any(edited_name(old, new) for old in (guide, manual) for new in (moved, promoted))


def test_a_pin_holds_in_a_multi_label_index():
    pinned = {"label": ["shop"], "scores": {"forum": 0, "shop": 1}, "pinned": True}
    assert pinned_name([pinned], Palette(("forum", "shop"), multilabel=True)) == "shop"


def test_a_rule_reaches_every_chunk_and_yields_to_a_label_set_by_hand(opensearch, model, tmp_path):
    extend(model, rules=[("a.example/threads/*", "manual")]).save(tmp_path / "ruled.model")
    sections = {name: thread(f"1#{name}") | {"title": name} for name in ("a", "b")}
    load(opensearch, sections | {"stub": {"url": "https://a.example/threads/2"}})
    index = open_index(opensearch.target)
    api.enrich(index, tmp_path / "ruled.model")
    assert set(stored(opensearch, "subgenre").values()) == {"manual"}
    update(opensearch, "a", {"page_genre": {"label": "blog"}})
    assert api.enrich(index).done == 2 and api.enrich(index).due == 0
    assert stored(opensearch, "subgenre") == {"a": "blog", "b": "blog", "stub": "manual"}


def test_a_number_for_a_label_fails_that_document_alone(opensearch):
    fill(opensearch, 2)
    index = open_index(opensearch.target)
    api.enrich(index)
    update(opensearch, "0", {"page_genre": {"label": 5}})
    summary = api.enrich(index, force=True)
    assert summary.done == 1 and "unknown genre '5'" in summary.failures["0"]
