"""`Preference.apply` on real servers, through their own clients."""

import elasticsearch.dsl
import opensearchpy
import pytest

from genre_rerank import Enricher, Preference
from genre_rerank_tools import EngineError, open_index
from genre_rerank_tools.engines.server.scrolling import search
from tests.support import PRODUCT_TEXT, THREAD_TEXT, document, store

PREFERENCE = Preference("forum")
MATCH = {"match": {"body": "charger"}}


@pytest.fixture
def client(server, model):
    """Two scored documents, one unscored, and one in an index that has no genre field."""
    client, enricher = server.client(), Enricher(model, text="body", url="")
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
    plain, preferred = (
        scores(client.search(index=f"{server.index}*", body=b))
        for b in (body, PREFERENCE.apply(body))
    )
    assert len(plain) > 1
    stored = {name: source.get("page_genre", {}) for name, source in server.sources().items()}
    factors = {name: PREFERENCE.factor(stored[name].get("scores", {})) for name in plain}
    assert preferred == pytest.approx({n: s * factors[n] for n, s in plain.items()}, rel=1e-4)


@pytest.mark.parametrize("body", [{}, {"query": {"bool": {"filter": MATCH}}}])
def test_a_query_that_only_filters_is_still_ranked(server, client, body):
    assert next(iter(scores(server.search(PREFERENCE.apply(body))))) == "thread"
    assert list(scores(server.search(Preference(avoid="product").apply(body))))[-1] == "shop"


def test_the_users_other_clauses_survive(server, client):
    body = {
        "query": MATCH,
        "post_filter": {"terms": {"site": ["a", "b"]}},
        "aggs": {"sites": {"terms": {"field": "site"}}},
        "highlight": {"fields": {"body": {}}},
        "collapse": {"field": "site"},
    }
    plain, preferred = (
        server.search(body),
        server.search(Preference("forum", without="product").apply(body)),
    )
    assert list(scores(preferred)) == ["thread", "new"]
    assert preferred["aggregations"] == plain["aggregations"]
    assert all(
        "<em>charger</em>" in hit["highlight"]["body"][0] for hit in preferred["hits"]["hits"]
    )


def test_search_after_pages_through(server, client):
    body, seen = PREFERENCE.apply({"query": MATCH, "size": 1, "sort": ["_score", "site"]}), []
    while hits := server.search(body)["hits"]["hits"]:
        seen.append(hits[0]["_id"])
        body["search_after"] = hits[0]["sort"]
    assert (
        list(scores(server.search(PREFERENCE.apply({"query": MATCH})))) == seen and len(seen) == 4
    )


def test_rerank_reads_the_clients_whole_response(server, client):
    response = client.search(index=server.index, body={"query": MATCH})
    reranked = PREFERENCE.rerank(response)
    assert reranked == PREFERENCE.rerank(response["hits"]["hits"])
    assert reranked[0]["_id"] == "thread" != response["hits"]["hits"][0]["_id"]


def test_the_clients_dsl_goes_through_apply_and_rerank(server, client):
    dsl = opensearchpy if server.is_opensearch else elasticsearch.dsl
    preference = Preference({"forum": 2, "article": 1}, avoid="listing", without="product")
    plain = dsl.Search(using=client, index=server.index).query(MATCH)
    plain = plain.extra(min_score=0.99 * min(hit.meta.score for hit in plain))
    applied = {hit.meta.id: hit.meta.score for hit in preference.apply(plain).execute()}
    assert applied == scores(
        client.search(index=server.index, body=preference.apply(plain.to_dict()))
    )
    assert list(applied) == ["thread", "new"]

    response = plain.execute()
    before = [hit.meta.score for hit in response]
    for hits in response, list(response):
        assert [(hit.meta.id, hit.site) for hit in preference.rerank(hits)] == [
            ("thread", "b"),
            ("new", "a"),
        ]
    assert [hit["_id"] for hit in preference.rerank(response.hits.hits)] == ["thread", "new"]
    assert [hit.meta.score for hit in response] == before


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
