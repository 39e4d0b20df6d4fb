"""Whatever an update would harm is refused before any write, or left alone and named."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import Fields
from genre_rerank_tools import EngineError, open_index
from genre_rerank_tools.enriching import api
from genre_rerank_tools.enriching.numbers import altered_number
from tests.support import THREAD_TEXT
from tests.tools.enriching.indexes import alias, fill, load, relayed, stored, thread, watched


def assert_refused(index, cause, **options):
    index, writes = watched(index)
    with pytest.raises(EngineError, match=cause):
        api.enrich(index, **options)
    assert writes == []


@pytest.mark.parametrize(
    "source", [{"excludes": ["a"]}, {"includes": ["body"]}, {"enabled": False}]
)
def test_a_pruned_source_anywhere_behind_an_alias(server, source):
    fill(server)
    server.create("-pruned", _source=source)
    assert_refused(alias(server), "_source")


def test_a_source_disabled_in_the_settings(server):
    if server.is_opensearch:
        pytest.skip("only Elasticsearch has this setting")
    settings = {"index.mapping.source.mode": "disabled"}
    server.request("PUT", server.index, body={"settings": settings})
    server.put("a", thread())
    assert_refused(open_index(server.target), "_source")


@pytest.mark.parametrize("dynamic", ["true", "false"])
def test_the_owners_field_of_the_same_name(server, dynamic):
    fill(server, 300, dynamic=dynamic)
    server.put("a", thread() | {"page_genre": {"label": "theirs"}})
    assert_refused(open_index(server.target), "--field")


def test_a_field_that_is_not_there(server):
    server.put("a", {"doc": {"words": THREAD_TEXT}})
    assert_refused(open_index(server.target), "--text-field")
    assert_refused(open_index(server.target, fields=Fields(text="typo")), "'typo'")


@pytest.mark.parametrize("version", [10**12, 200])
def test_one_external_version_among_many(server, version):
    """The smaller could be the server's own, but not beside all the others."""
    fill(server, 300)
    server.put("a", thread(), version=str(version), version_type="external")
    assert_refused(open_index(server.target), "external versions")


def test_external_versions_can_be_accepted(server, enrich):
    server.put("a", thread(), version="1000", version_type="external")
    assert enrich(external_versions=True).done == 1


def test_a_shrunk_index_is_not_taken_for_one_with_external_versions(server, enrich):
    fill(server, 20, "-wide", shards=2)
    wide = f"{server.index}-wide"
    server.request("PUT", wide, "_settings", body={"index.blocks.write": True})
    settings = {"number_of_shards": 1, "number_of_replicas": 0, "index.blocks.write": None}
    server.request("POST", wide, "_shrink", server.index, body={"settings": settings})
    server.request("GET", "_cluster", "health", server.index, wait_for_status="green")
    assert enrich().done == 20


def test_numbers_that_the_server_would_alter(server, enrich):
    spelt = {"type": "float", "fields": {"raw": {"type": "keyword"}}}
    server.create(properties={"release": {"type": "keyword"}, "price": spelt})
    extras = {
        "trailing zero": '"release": 3.10',
        "exponent": '"release": [1.5, 0.0001]',
        "subfield": '"price": 19.90',
        "long": '"deep": [{"n": 1234567890123456.789}]',
        "plain": '"release": 3.1, "weight": 19.90, "double": 0.10000000000000001',
    }
    load(server, {n: f"{json.dumps(thread(n))[:-1]}, {extra}}}" for n, extra in extras.items()})
    summary = enrich()
    assert summary.done == 1 and summary.failures.keys() == extras.keys() - {"plain"}
    assert "3.10" in summary.failures["trailing zero"]
    found = server.search({"query": {"terms": {"release": ["3.10", "3.1"]}}, "version": True})
    versions = {hit["_id"]: hit["_version"] for hit in found["hits"]["hits"]}
    assert versions == {"trailing zero": 1, "plain": 2}


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False)))
def test_any_double_is_safe_outside_keywords(numbers):
    assert altered_number(json.loads(json.dumps(numbers), parse_float=Decimal), {}) is None


def test_a_serverless_collection(opensearch):
    """Amazon's answers an empty 404 for the APIs that it lacks."""

    def lack_apis(_, request):
        if request.path.endswith("_refresh") or "scroll" in request.parameters:
            return 404, b""
        return None

    fill(opensearch)
    for dry_run, api_name in (False, "_refresh"), (True, "scroll"):
        index = relayed(open_index(opensearch.target), lack_apis)
        assert_refused(index, f"no {api_name} API.*Serverless", dry_run=dry_run)


def with_semantic_text(server, refused):
    """These servers lack the field type, so its published behaviour is played here."""

    def relay(send, request):
        if (request.method, request.path) == ("GET", f"/{server.index}/_mapping"):
            mapping = server.mapping()
            mapping["properties"]["meaning"] = {"type": "semantic_text"}
            return 200, json.dumps({server.index: {"mappings": mapping}})
        if request.path == "/_bulk" and refused in request.body:
            item = {"update": {"status": 400, "error": {"reason": "not with inference fields"}}}
            return 200, json.dumps({"items": [item] * (request.body.count(b"\n") // 2)})
        return None

    return relayed(open_index(server.target), relay)


def test_semantic_text_takes_no_scripts(opensearch):
    fill(opensearch)
    index = with_semantic_text(opensearch, refused=b'"script"')
    assert api.enrich(index).done == api.remove_genres(index).done == 3
    assert set(stored(opensearch).values()) == {None}


def test_legacy_semantic_text_takes_no_partial_updates(opensearch):
    fill(opensearch)
    before = opensearch.mapping()
    with pytest.raises(EngineError, match="semantic_text"):
        api.enrich(with_semantic_text(opensearch, refused=b'"doc"'))
    assert opensearch.mapping() == before
