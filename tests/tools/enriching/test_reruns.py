"""A stored score follows all that it was computed from, so that a plain rerun is right."""

import pytest

from genre_rerank import Enricher, Fields, Result
from genre_rerank_tools import open_index
from genre_rerank_tools.enriching import api
from tests.support import PRODUCT_TEXT, THREAD, THREAD_TEXT
from tests.tools.enriching.indexes import fill, load, stored, update, watched

SHOP = "https://shop.example/products/charger"


def test_a_rerun_with_nothing_to_do_writes_nothing(server, enrich):
    fill(server)
    load(server, {"blank": {"body": ""}, "html": {"full_html": THREAD}})
    assert enrich().done == 5
    index, writes = watched(open_index(server.target))
    assert enrich(index) == api.Summary(due=0) and writes == []
    assert enrich(force=True).done == 5


def test_scores_follow_partial_updates(server, enrich):
    fill(server, 4)
    server.put("stub", {"url": "https://a.example/threads/9"})
    enrich()
    update(server, "0", {"url": SHOP, "body": PRODUCT_TEXT})
    update(server, "1", {"title": "Another title"})
    update(server, "2", {"views": 7})
    update(server, "stub", {"body": THREAD_TEXT})
    assert enrich().done == 3
    assert stored(server) == dict.fromkeys(["1", "2", "3", "stub"], "forum") | {"0": "product"}
    assert stored(server, "error")["stub"] is None


def test_scores_follow_the_named_fields_and_the_index_remembers_them(server, enrich):
    server.put("a", {"link": "https://a.example/threads/1", "body": THREAD_TEXT})
    with pytest.warns(UserWarning, match="found no URL"):
        enrich()
    without_url = stored(server, "scores")
    assert enrich(open_index(server.target, fields=Fields(url="link"))).done == 1
    assert stored(server, "scores") != without_url
    assert enrich().due == 0


def test_a_page_that_timed_out_is_tried_again(server, enrich, monkeypatch):
    fill(server, 1)
    with monkeypatch.context() as patch:
        timeout = Result(error="it took too long", failed=True)
        patch.setattr("genre_rerank_tools.enriching.scoring.as_result", lambda _: timeout)
        assert enrich().failures == {"0": "it took too long"}
        assert api.status(open_index(server.target)).failed == 1
        index, writes = watched(open_index(server.target))
        assert enrich(index) == api.Summary(due=1, skipped=1) and writes == []
    assert enrich().done == 1 and stored(server) == {"0": "forum"}
    assert enrich().due == 0


def test_what_an_enricher_scored_is_left_alone_even_if_its_html_was_dropped(server, enrich, model):
    enricher = Enricher(model, text="words")
    server.create(**enricher.mapping())
    pages = [
        {"url": f"https://a.example/t/{n // 2}", "words": f"{n} {THREAD_TEXT}"} for n in range(4)
    ]
    documents = list(enricher([*pages, {"url": SHOP, "words": "A thread.", "html": THREAD}]))
    del documents[-1]["html"]
    load(server, dict(enumerate(documents)))
    assert enrich().due == 0


def test_a_password_in_a_documents_id_is_never_reported(opensearch):
    fill(opensearch, 1)
    load(opensearch, {"https://user:secret@a.example/a.pdf": {"body": "%PDF-1.4"}})
    assert [*api.enrich(open_index(opensearch.target)).failures] == ["https://a.example/a.pdf"]
