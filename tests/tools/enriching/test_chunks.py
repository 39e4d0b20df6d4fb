"""Chunks share their page's genre, wherever they lie in an index."""

import random

from genre_rerank import Page
from genre_rerank_tools import open_index
from genre_rerank_tools.enriching import api
from tests.support import PRODUCT_TEXT, THREAD_TEXT
from tests.tools.enriching.indexes import intercepted, load, stored, update

PAGES = {"https://a.example/threads/1": THREAD_TEXT, "https://b.example/p/1": PRODUCT_TEXT}


def load_chunks(server):
    """As LangChain stores them, a line to a chunk, in no order."""
    chunks = [
        (f"{page}-{number}", {"text": line, "metadata": {"source": url, "start_index": number}})
        for page, (url, text) in enumerate(PAGES.items())
        for number, line in enumerate(text.split("\n"))
    ]
    random.Random(0).shuffle(chunks)
    server.create(shards=3)
    load(server, dict(chunks))


def scores_by_page(server):
    """Fails if the chunks of a page differ."""
    scores = {}
    for name, its_scores in stored(server, "scores").items():
        assert scores.setdefault(name[0], its_scores) == its_scores
    return scores


def test_every_chunk_gets_the_result_of_the_whole_page(server, enrich, model):
    load_chunks(server)
    assert sum(enrich(slice=(part, 2)).done for part in (1, 2)) == len(server.sources())
    results = model.classify(Page(url=url, text=text) for url, text in PAGES.items())
    assert scores_by_page(server) == {"0": results[0].scores, "1": results[1].scores}


def test_a_page_is_scored_again_when_any_chunk_changes(server, enrich):
    load_chunks(server)
    enrich()
    chunks = THREAD_TEXT.count("\n") + 1
    update(server, "0-3", {"text": "Add to cart"})
    assert enrich().done == chunks
    server.request("DELETE", server.index, "_doc", "0-4")
    assert enrich().done == chunks - 1
    assert enrich().due == 0


def test_a_chunk_that_changes_meanwhile_leaves_its_page_in_one_genre(server, enrich):
    load_chunks(server)
    summary = enrich(intercepted(server, lambda *_: update(server, "0-3", {"text": PRODUCT_TEXT})))
    assert summary.done == summary.due and len(scores_by_page(server)) == 2
    assert enrich().due == 0


def test_nested_passages(server, enrich):
    server.create(properties={"passages": {"type": "nested"}})
    passages = [{"text": line, "vector": [0.5]} for line in THREAD_TEXT.split("\n")]
    server.put("a", {"url": "https://a.example/threads/1", "passages": passages})
    assert enrich().done == 1 and stored(server) == {"a": "forum"}


def test_a_url_that_too_many_share_is_a_placeholder(opensearch, monkeypatch):
    monkeypatch.setattr("genre_rerank_tools.enriching.census.MAX_CHUNKS", 1)
    texts = {"a": THREAD_TEXT, "b": PRODUCT_TEXT}
    load(opensearch, {n: {"url": "https://a.example/x", "text": t} for n, t in texts.items()})
    api.enrich(open_index(opensearch.target))
    scores = stored(opensearch, "scores")
    assert scores["a"] != scores["b"]
