"""Searching a server's index that somebody else mapped and filled."""

import pytest

from genre_rerank import Preference, to_mapping
from genre_rerank_tools import EngineError, open_index
from genre_rerank_tools.errors import QueryError
from tests.support import FACTS, document, store
from tests.tools.indexes import TWO_LEVELS, found, labelled


def create(server, suffix="", facts=TWO_LEVELS, notes=None, **properties):
    mapping = to_mapping(facts.palette, "page_genre", {}, **notes or {})
    server.create(suffix, _meta=mapping["_meta"], properties=mapping["properties"] | properties)


def put(server, name, label, suffix="", **source):
    genre = TWO_LEVELS.stored(labelled(name, "", label).result)
    server.put(name, {"page_genre": genre, **source}, suffix)


def test_the_query_syntax_and_snippets(server):
    create(server)
    put(server, "animal", "question", title="Jaguar", body="A <b>cat</b>. " + "More. " * 200_000)
    put(server, "car", "product", body='The jaguar car has 27" wheels')
    index = open_index(server.target)
    assert found(index, "jaguar -car") == found(index, "-car") == ["animal"]
    assert found(index, '27" or 32" wheels') == found(index, '"jaguar car"') == ["car"]
    assert found(index, "jaguar", Preference("question", strength=1)) == ["animal", "car"]
    [hit] = index.search("cat").hits
    assert [hit.snippet[start:stop] for start, stop in hit.marks] == ["cat"]
    assert "<b>cat</b>" in hit.snippet and index.page("animal").title == "Jaguar"
    with pytest.raises(QueryError, match="10,000"):
        index.search("cat", size=100, page=101)
    with pytest.raises(EngineError, match="did not write"):
        index.remove(["car"])


def test_nested_passages_in_the_field_that_enrich_was_given(server):
    create(server, notes={"fields": {"text": "parts.words"}}, parts={"type": "nested"})
    put(server, "a", "forum", parts=[{"words": "first"}, {"words": "the kettle"}])
    assert found(open_index(server.target), "kettle") == ["a"]


def test_indexes_with_an_older_palette_or_a_guessed_mapping_are_searched_together(server):
    create(server, "-1", FACTS)
    create(server, "-2")
    server.create("-3")
    for suffix, label in ("-1", "forum"), ("-2", "question"), ("-3", "question"):
        put(server, f"page{suffix}", label, suffix, text="kettle")
    results = open_index(f"{server.target}-*").search("kettle genre:question")
    assert (results.total, results.facets) == (2, {"forum": 3})
    assert results.subgenre_facets == {"forum": {"question": 2}}


def test_an_empty_index_keeps_the_analyzer_that_its_maker_chose(server):
    server.create(properties={"text": {"type": "text", "analyzer": "whitespace"}})
    index = store(open_index(server.target), [document("a", "Node.js")])
    assert (found(index, "Node.js"), found(index, "node")) == (["a"], [])


def test_a_document_that_another_program_added_to_our_index_is_found(server):
    index = store(open_index(server.target), [document("ours", "C++ kettle")], TWO_LEVELS)
    put(server, "theirs", "forum", text="steel kettle")
    assert sorted(found(index, "kettle")) == sorted(found(index, "")) == ["ours", "theirs"]
    assert (found(index, "-steel"), found(index, "c")) == (["ours"], [])
    assert found(index, " ".join(f"word{n}" for n in range(199)) + " steel") == ["theirs"]


def test_an_analyzer_that_only_the_server_has(opensearch):
    index = store(open_index(opensearch.target, analyzer="czech"), [document("a", "hradech")])
    assert found(index, "hrad") == ["a"]


def test_a_cross_cluster_target_is_refused_with_the_cause(server):
    with pytest.raises(EngineError, match=r"on another cluster \(europe\)"):
        open_index(f"{server.url}/{server.index},europe:pages").search("x")


def test_a_text_field_that_is_only_stored_is_passed_over(server):
    create(server, body={"type": "text", "index": False})
    put(server, "a", "forum", content="kettle", body="kept for display")
    assert found(open_index(server.target), "kettle") == ["a"]
