"""Each trap of updating a live index, on each server."""

import json
import time

import pytest

from genre_rerank_tools import EngineError, open_index
from genre_rerank_tools.enriching import api
from tests.support import PRODUCT_TEXT, THREAD_TEXT, cli
from tests.tools.enriching.indexes import alias, fill, intercepted, load, relayed, stored, thread


@pytest.mark.parametrize("dynamic", ["strict", "false", "true"])
def test_only_the_genre_field_changes(server, enrich, dynamic):
    properties = {name: {"type": "text"} for name in ("url", "title", "body", "a.b", "a.c")}
    options = {"_routing": {"required": True}, "_meta": {"x": 1}}
    server.create(shards=4, dynamic=dynamic, properties=properties, **options)
    for route in range(3):
        load(server, {n: thread(n) for n in range(route, 12, 3)}, routing=f"r{route}")
    assert enrich().done == 12
    for name, source in server.sources().items():
        assert source.pop("page_genre")["label"] == "forum" and source == thread(name)
    assert server.mapping()["_meta"]["x"] == 1
    assert open_index(server.target).search("genre:forum").total == 12


def test_vectors_survive(server, enrich):
    """Elasticsearch 9.2 keeps them out of `_source` by default."""
    if server.is_opensearch:
        pytest.skip("OpenSearch has vectors only with a plugin")
    server.create(properties={"vector": {"type": "dense_vector", "dims": 2}})
    server.put("a", thread() | {"vector": [0.6, 0.8]})
    enrich()
    nearest = server.search({"knn": {"field": "vector", "query_vector": [1, 1], "k": 1}})
    assert [hit["_source"]["page_genre"]["label"] for hit in nearest["hits"]["hits"]] == ["forum"]


def test_a_derived_source(opensearch):
    properties = {"url": {"type": "keyword"}, "body": {"type": "text", "store": True}}
    settings = {"index.derived_source.enabled": True}
    body = {"settings": settings, "mappings": {"properties": properties}}
    opensearch.request("PUT", opensearch.index, body=body)
    for name in "ab":
        opensearch.put(name, {"url": f"https://a.example/t/{name}", "body": THREAD_TEXT})
        assert api.enrich(open_index(opensearch.target)).done == 1
    assert stored(opensearch) == {"a": "forum", "b": "forum"}


def test_no_pipeline_runs_again(opensearch):
    name, request = opensearch.index, opensearch.request
    pipeline = {"processors": [{"append": {"field": "runs", "value": 1}}]}
    request("PUT", "_ingest", "pipeline", name, body=pipeline)
    request("PUT", name, body={"settings": {"default_pipeline": name, "final_pipeline": name}})
    opensearch.put("a", thread())
    before = opensearch.sources()
    api.enrich(open_index(opensearch.target))
    assert opensearch.sources()["a"]["runs"] == before["a"]["runs"]
    api.remove_genres(open_index(opensearch.target))
    assert opensearch.sources() == before


def test_a_concurrent_write_or_delete_wins(server, enrich):
    def meddle(*_):
        server.put("0", {"body": PRODUCT_TEXT})
        server.request("DELETE", server.index, "_doc", "1")

    fill(server)
    assert enrich(intercepted(server, meddle)) == api.Summary(due=3, done=2, skipped=1)
    assert stored(server) == {"0": "product", "2": "forum"}
    assert server.sources()["0"]["body"] == PRODUCT_TEXT


def reject_the_first_item(send, request):
    status, body = send(request._replace(body=request.body.split(b"\n", 2)[2]))
    rejection = {"update": {"status": 429, "error": {"type": "rejected_execution"}}}
    return status, json.dumps({"items": [rejection, *json.loads(body)["items"]]})


def lose_the_reply(send, request):
    send(request)
    return 429, "<html>Too many requests</html>"


@pytest.mark.parametrize("fault", [reject_the_first_item, lose_the_reply])
def test_a_busy_server_gets_each_update_once(server, enrich, fault):
    fill(server)
    assert enrich(intercepted(server, fault)) == api.Summary(due=3, done=3)
    assert [hit["_version"] for hit in server.search({"version": True})["hits"]["hits"]] == [2] * 3


def expire_the_scroll(send, request):
    send(request._replace(method="DELETE", body=request.body.replace(b'"scroll": "5m", ', b"")))


@pytest.mark.parametrize("fault", [expire_the_scroll, lose_the_reply])
def test_a_broken_scroll_loses_nothing(server, enrich, fault, monkeypatch):
    monkeypatch.setattr("genre_rerank_tools.enriching.survey.MAX_BATCH", 2)
    fill(server, 10)
    assert enrich(intercepted(server, fault, "/_search/scroll")) == api.Summary(due=10, done=10)


def test_the_rate_holds(opensearch):
    fill(opensearch, 30)
    start = time.monotonic()
    assert api.enrich(open_index(opensearch.target), rate=25).done == 30
    assert time.monotonic() - start > 1


@pytest.mark.parametrize("block", ["write", "read_only_allow_delete"])
def test_a_blocked_index_is_named_and_the_others_are_finished(server, enrich, block, monkeypatch):
    monkeypatch.setattr("genre_rerank_tools.enriching.survey.MAX_BATCH", 2)
    for suffix in "-a", "-b", "-c":
        fill(server, 9, suffix)
    both = alias(server)

    def block_one(_, request):
        if request.path == "/_bulk":
            setting = {f"index.blocks.{block}": True}
            server.request("PUT", f"{server.index}-b", "_settings", body=setting)

    with pytest.raises(EngineError, match=f"cannot write to {server.index}-b: .*blocked"):
        enrich(relayed(both, block_one))
    assert {name[-1] for name, label in stored(server).items() if not label} == {"b"}


def test_the_command_exits_on_a_blocked_index(opensearch):
    fill(opensearch, 3000)
    opensearch.request("PUT", opensearch.index, "_settings", body={"index.blocks.write": True})
    assert "blocked" in cli("enrich", "--index", opensearch.target, code=2, timeout=120).stderr


def test_slices_share_the_work(server, enrich):
    fill(server, 20, shards=2)
    parts = [enrich(slice=(part, 3)).done for part in (1, 2, 3)]
    assert max(parts) < 20 == sum(parts) and set(stored(server).values()) == {"forum"}


def test_removing_through_a_filtered_alias_leaves_the_rest_searchable(server, enrich):
    fill(server)
    enrich()
    assert api.remove_genres(alias(server, filter={"ids": {"values": ["0"]}})).done == 1
    assert open_index(server.target).search("genre:forum").total == 2
    assert api.remove_genres(open_index(server.target)).done == 2
    assert set(stored(server).values()) == {None} and not server.mapping().get("_meta")


def test_with_the_users_own_client(server, enrich):
    fill(server)
    load(server, {"n": json.dumps(thread("n"))[:-1] + ', "n": 0.12345678901234567890}'})
    index = open_index(server.index, client=server.client())
    summary = enrich(index)
    assert (summary.done, list(summary.failures)) == (3, ["n"])
    assert index.search("genre:forum").total == 3
    with pytest.raises(EngineError, match="404: no such index"):
        enrich(open_index(f"{server.index}-missing", client=server.client()))


def test_from_a_dry_run_to_scores_and_back(opensearch):
    opensearch.put("a", {"doc": {"words": THREAD_TEXT}})
    before, enrich = opensearch.mapping(), ["enrich", "--index", opensearch.target]
    report = cli(*enrich, "--text-field", "doc.words", "--dry-run")
    assert "doc.words" in report.stdout and "100% forum" in report.stdout
    assert "expected time: 1 second," in report.stdout
    assert "found no URL" in report.stderr and opensearch.mapping() == before
    assert "1 document done" in cli(*enrich, "--text-field", "doc.words").stderr
    assert stored(opensearch) == {"a": "forum"}
    cli(*enrich, "--remove")
    assert "page_genre" not in opensearch.sources()["a"] and not opensearch.mapping().get("_meta")
