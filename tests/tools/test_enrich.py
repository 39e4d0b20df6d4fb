"""Each trap of updating a live index, on each server."""

import json
import time

import pytest

from genre_rerank_tools import Classifier, EngineError, open_index
from genre_rerank_tools.engines.server.backfill import Backfill
from tests.support import PRODUCT_TEXT, THREAD, THREAD_TEXT, cli, refusal

PAGE = {"url": "https://a.example/t/1", "title": "Hi", "body": THREAD_TEXT, "a.b": 1, "a": {"c": 2}}


@pytest.fixture(scope="module")
def classifier():
    with Classifier(workers=1) as running:
        yield running


@pytest.fixture
def enrich(server, classifier):
    def run(index=None, force=False, **options):
        backfill = Backfill(index or open_index(server.target), **options)
        return list(backfill.enrich(classifier, force))

    return run


def fill(server, count=3, **options):
    server.create(**options)
    for number in range(count):
        server.put(str(number), PAGE, routing=f"r{number % 7}")


def labels(server):
    return [source.get("page_genre", {}).get("label") for source in server.sources().values()]


def intercepted(server, before):
    """An index whose first bulk request is preceded, or answered, by `before`."""
    index, calls = open_index(server.target), []
    send = index.connection.send

    def relay(request):
        if request.path != "/_bulk" or calls:
            return send(request)
        calls.append(request)
        return before(send, request) or send(request)

    index.connection.send = relay
    return index


@pytest.mark.parametrize("dynamic", ["strict", "false", "true"])
def test_only_the_genre_field_changes(server, enrich, dynamic):
    properties = {name: {"type": "text"} for name in ("url", "title", "body", "a.b", "a.c")}
    fill(
        server,
        12,
        shards=4,
        dynamic=dynamic,
        properties=properties,
        _routing={"required": True},
        _meta={"x": 1},
    )
    assert len(enrich()) == 12
    for source in server.sources().values():
        assert source.pop("page_genre")["label"] == "forum" and source == PAGE
    assert server.mapping()["_meta"]["x"] == 1
    assert open_index(server.target).search("genre:forum").total == 12


def test_a_rerun_touches_only_what_is_due(server, enrich):
    fill(server)
    server.put("blank", {"body": ""})
    assert len(enrich()) == 4 and enrich() == []
    assert server.sources()["blank"]["page_genre"].keys() == {"error", "model", "format"}
    server.put("0", {"body": PRODUCT_TEXT}, routing="r0")
    server.put("new", {"full_html": THREAD})
    assert {each.id: each.result.genre for each in enrich()} == {"0": "product", "new": "forum"}
    assert len(enrich(force=True)) == 5


@pytest.mark.parametrize(
    "source", [{"excludes": ["a"]}, {"includes": ["body"]}, {"enabled": False}]
)
def test_a_pruned_source_anywhere_behind_an_alias_is_refused(server, enrich, source):
    fill(server)
    server.create("-pruned", _source=source)
    server.request("PUT", f"{server.index}*", "_alias", f"{server.index}-alias")
    with pytest.raises(EngineError, match="_source"):
        enrich(open_index(f"{server.target}-alias"))
    assert "page_genre" not in server.mapping()["properties"]


def test_a_source_disabled_in_the_settings_is_refused(server, enrich):
    if server.is_opensearch:
        pytest.skip("only Elasticsearch has this setting")
    server.request(
        "PUT", server.index, body={"settings": {"index.mapping.source.mode": "disabled"}}
    )
    server.put("a", PAGE)
    with pytest.raises(EngineError, match="_source"):
        enrich()


def test_vectors_survive(server, enrich):
    """Elasticsearch 9.2 keeps them out of `_source` by default."""
    if server.is_opensearch:
        pytest.skip("OpenSearch has vectors only with a plugin")
    server.create(properties={"vector": {"type": "dense_vector", "dims": 2}})
    server.put("a", PAGE | {"vector": [0.6, 0.8]})
    enrich()
    nearest = server.search({"knn": {"field": "vector", "query_vector": [1, 1], "k": 1}})
    assert [hit["_source"]["page_genre"]["label"] for hit in nearest["hits"]["hits"]] == ["forum"]


def test_an_alias_over_two_indexes(server, enrich):
    fill(server)
    server.put("x", PAGE, "-second")
    server.request("PUT", f"{server.index}*", "_alias", f"{server.index}-alias")
    enrich(open_index(f"{server.target}-alias"))
    assert labels(server) == ["forum"] * 4


def test_a_data_stream(opensearch, classifier):
    name, request = f"stream-{opensearch.index}", opensearch.request
    request("PUT", "_index_template", name, body={"index_patterns": [name], "data_stream": {}})
    try:
        for _ in range(2):
            request("POST", name, "_doc", body=PAGE | {"@timestamp": "2026-01-01"}, refresh="true")
            request("POST", name, "_rollover")
        list(Backfill(open_index(f"{opensearch.url}/{name}")).enrich(classifier))
        assert open_index(f"{opensearch.url}/{name}").search("genre:forum").total == 2
    finally:
        request("DELETE", "_data_stream", name)
        request("DELETE", "_index_template", name)


def test_no_pipeline_runs_again(opensearch):
    name, request = opensearch.index, opensearch.request
    request(
        "PUT",
        "_ingest",
        "pipeline",
        name,
        body={"processors": [{"append": {"field": "runs", "value": 1}}]},
    )
    request("PUT", name, body={"settings": {"default_pipeline": name, "final_pipeline": name}})
    opensearch.put("a", {"body": THREAD_TEXT})
    before = opensearch.sources()
    cli("enrich", "--index", opensearch.target)
    assert opensearch.sources()["a"]["runs"] == before["a"]["runs"]
    cli("enrich", "--index", opensearch.target, "--remove")
    assert opensearch.sources() == before


def test_a_concurrent_write_or_delete_wins(server, enrich):
    def meddle(*_):
        server.put("0", {"body": PRODUCT_TEXT}, routing="r0")
        server.request("DELETE", server.index, "_doc", "1", routing="r1")

    fill(server)
    assert not any(each.result.failed for each in enrich(intercepted(server, meddle)))
    found = {name: (s["body"], s["page_genre"]["label"]) for name, s in server.sources().items()}
    assert found == {"0": (PRODUCT_TEXT, "product"), "2": (THREAD_TEXT, "forum")}


def test_an_item_turned_away_with_429_is_sent_again(server, enrich):
    def reject_the_first(send, request):
        status, reply = send(request._replace(body=request.body.split(b"\n", 2)[2]))
        reply["items"].insert(
            0, {"update": {"status": 429, "error": {"type": "rejected_execution"}}}
        )
        return status, reply

    fill(server)
    assert sorted(each.id for each in enrich(intercepted(server, reject_the_first))) == [
        "0",
        "1",
        "2",
    ]
    assert [hit["_version"] for hit in server.search({"version": True})["hits"]["hits"]] == [2] * 3


def test_an_expired_scroll_loses_nothing_and_the_rate_holds(server, enrich):
    def expire(*_):
        server.request("DELETE", "_search", "scroll", "_all")

    fill(server, 30)
    start = time.monotonic()
    assert len(enrich(intercepted(server, expire), rate=25)) == 30
    assert time.monotonic() - start > 1 and labels(server) == ["forum"] * 30


def test_a_full_disk_stops_it(server, enrich):
    def block(*_):
        server.request(
            "PUT", server.index, "_settings", body={"index.blocks.read_only_allow_delete": True}
        )

    fill(server)
    with pytest.raises(EngineError, match="blocked"):
        enrich(intercepted(server, block))


def test_external_versions_are_refused(server, enrich):
    server.put("a", PAGE, version="1000", version_type="external")
    with pytest.raises(EngineError, match="external versions"):
        enrich()
    assert len(enrich(external_versions=True)) == 1


@pytest.mark.parametrize("dynamic", ["true", "false"])
def test_the_owners_field_of_the_same_name_is_safe(server, enrich, dynamic):
    server.create(dynamic=dynamic)
    server.put("a", PAGE | {"page_genre": {"label": "theirs"}})
    with pytest.raises(EngineError, match="--field"):
        enrich()


def test_slices_share_the_work(server, enrich):
    fill(server, 20, shards=2)
    parts = [[each.id for each in enrich(slice=(part, 3))] for part in range(3)]
    assert max(map(len, parts)) < 20 == sum(map(len, parts)) and labels(server) == ["forum"] * 20


def test_from_a_dry_run_to_a_search_and_back(server):
    server.put("a", {"doc": {"words": THREAD_TEXT}})
    before, enrich = server.mapping(), ["enrich", "--index", server.target]
    assert "--text-field" in refusal(*enrich)
    assert "'typo'" in refusal(*enrich, "--text-field", "typo")
    report = cli(*enrich, "--text-field", "doc.words", "--dry-run").stdout
    assert "doc.words" in report and "100% forum" in report and server.mapping() == before
    cli(*enrich, "--text-field", "doc.words")
    found = cli("search", "fuse", "--index", server.target, "--text-field", "doc.words", "--json")
    assert json.loads(found.stdout)["facets"] == {"forum": 1}
    cli(*enrich, "--remove")
    assert server.sources()["a"].get("page_genre") is None and not server.mapping().get("_meta")


def test_moving_to_another_palette(server, enrich, small_model):
    fill(server, 1)
    enrich()
    command = ["enrich", "--index", server.target, "--model", small_model]
    assert "--replace-palette" in refusal(*command)
    cli(*command, "--field", "mine")
    assert len(open_index(server.target).palette.genres) == 7
    cli(*command, "--replace-palette")
    [hit] = open_index(server.target).search("").hits
    assert hit.scores.keys() == {"forum", "manual", "shop"}
