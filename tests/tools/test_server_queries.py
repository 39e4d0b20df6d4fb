"""`Preference.apply` on real servers, through their own clients."""

import pytest

from genre_rerank import Enricher, Preference
from genre_rerank_tools import EngineError, open_index
from genre_rerank_tools.engines.server.scrolling import search
from tests.support import PRODUCT_TEXT, THREAD_TEXT, document, store

WISH = Preference("forum")
MATCH = {"match": {"body": "charger"}}


@pytest.fixture
def client(server, model):
    """Two scored documents, one unscored, and one in an index that has no genre field."""
    client, enricher = server.client(), Enricher(model, text="body")
    properties = {"site": {"type": "keyword"}, "body": {"type": "text"}}
    for suffix in "", "-other":
        server.create(suffix, properties=properties)
    client.indices.put_mapping(index=server.index, body=enricher.mapping())
    shop, thread = enricher(
        [{"site": "a", "body": PRODUCT_TEXT}, {"site": "b", "body": THREAD_TEXT}]
    )
    for name, source in {
        "shop": shop,
        "thread": thread,
        "new": {"site": "a", "body": "charger"},
    }.items():
        server.put(name, source)
    server.put("other", {"site": "c", "body": "charger"}, "-other")
    return client


def scores(reply):
    assert not reply["_shards"]["failed"]
    return {hit["_id"]: hit["_score"] for hit in reply["hits"]["hits"]}


@pytest.mark.parametrize(
    "body",
    [
        {"query": MATCH},
        {"query": {"bool": {"must": MATCH, "filter": {"terms": {"site": ["a", "b"]}}}}},
        {"query": MATCH, "min_score": 0.07},
        {"query": MATCH, "rescore": {"query": {"rescore_query": {"match": {"body": "the"}}}}},
        {
            "query": MATCH,
            "rescore": [{"query": {"rescore_query": MATCH, "score_mode": "multiply"}}],
        },
    ],
)
def test_every_score_is_the_users_times_the_factor(server, client, body):
    plain, wished = (
        scores(client.search(index=f"{server.index}*", body=b)) for b in (body, WISH.apply(body))
    )
    assert len(plain) > 1
    assert wished == pytest.approx(
        {n: s * (1 if n == "thread" else WISH.floor) for n, s in plain.items()}, rel=1e-4
    )


@pytest.mark.parametrize("body", [{}, {"query": {"bool": {"filter": MATCH}}}])
def test_a_query_that_only_filters_is_still_ranked(server, client, body):
    assert next(iter(scores(server.search(WISH.apply(body))))) == "thread"
    assert list(scores(server.search(Preference(avoid="product").apply(body))))[-1] == "shop"


def test_the_users_other_clauses_survive(server, client):
    body = {
        "query": MATCH,
        "post_filter": {"terms": {"site": ["a", "b"]}},
        "aggs": {"sites": {"terms": {"field": "site"}}},
        "highlight": {"fields": {"body": {}}},
        "collapse": {"field": "site"},
    }
    plain, wished = (
        server.search(body),
        server.search(Preference("forum", without="product").apply(body)),
    )
    assert list(scores(wished)) == ["thread", "new"]
    assert wished["aggregations"] == plain["aggregations"]
    assert all("<em>charger</em>" in hit["highlight"]["body"][0] for hit in wished["hits"]["hits"])


def test_search_after_pages_through(server, client):
    body, seen = WISH.apply({"query": MATCH, "size": 1, "sort": ["_score", "site"]}), []
    while hits := server.search(body)["hits"]["hits"]:
        seen.append(hits[0]["_id"])
        body["search_after"] = hits[0]["sort"]
    assert list(scores(server.search(WISH.apply({"query": MATCH})))) == seen and len(seen) == 4


def test_rerank_agrees_with_the_server(server, client):
    wished = scores(server.search(WISH.apply({"query": MATCH})))
    reranked = WISH.rerank(server.search({"query": MATCH})["hits"]["hits"])
    assert {hit["_id"]: hit["_score"] for hit in reranked} == pytest.approx(wished, rel=1e-4)


def test_the_users_own_client_opens_an_index(server, client):
    index = open_index(server.index, client=client)
    assert index.search("charger", index.preference("forum")).hits[0].id == "thread"
    with pytest.raises(EngineError, match="404"):
        open_index(f"{server.index}-missing", client=client).search("x")


def test_an_answer_with_a_shard_missing_is_an_error(server, client):
    failing = {
        "function_score": {
            "field_value_factor": {"field": "page_genre.format"},
            "query": {"ids": {"values": ["shop", "other"]}},
        }
    }
    assert server.search({"query": failing})["_shards"]["failed"] == 1
    with pytest.raises(EngineError):
        search(open_index(server.target).connection, f"{server.index}*", {"query": failing})


@pytest.mark.filterwarnings("ignore:the server has no english analyzer")
def test_index_leaves_a_users_index_alone(server):
    server.create(properties={"title": {"type": "text", "norms": False}}, _meta={"owner": "me"})
    server.put("a", {"title": "mine"})
    with pytest.raises(EngineError, match="enrich"):
        store(open_index(server.target), [document("a", "ours")])
    assert server.sources() == {"a": {"title": "mine"}}

    server.request("DELETE", server.index, "_doc", "a")
    store(open_index(server.index, client=server.client()), [document("a", "ours", title="é")])
    assert server.sources()["a"]["title"] == "é" and server.mapping()["_meta"]["owner"] == "me"
    assert server.mapping()["properties"]["title"] == {"type": "text", "norms": False}
