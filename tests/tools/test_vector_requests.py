"""`Preference.apply` on vector and hybrid requests, run by real servers."""

import json
import math

import pytest

from genre_rerank import Palette, Preference, Result, to_mapping, to_stored
from tests.support import need

PALETTE = Palette(("forum", "product"), families={"forum": ("discussion", "question")})
PREFERENCE = Preference("forum")
COUNT, K = 60, 10
MATCH = {"match": {"text": "kettle"}}
EVEN = {"term": {"even": True}}
KNN = {"field": "vector", "query_vector": [1, 0], "k": K, "num_candidates": COUNT}
NESTED_KNN = KNN | {"field": "passages.vector"}
BY_FIELD = {"vector": [1, 0], "k": K}

ELASTICSEARCH = {
    "knn": {"knn": KNN},
    "knn with a filter": {"knn": KNN | {"filter": [EVEN]}},
    "knn in a nested field": {"knn": NESTED_KNN},
    "knn, collapsed": {"knn": KNN, "collapse": {"field": "url"}},
    "two knn": {"knn": [KNN, NESTED_KNN | {"boost": 2}]},
    "knn and query": {"knn": KNN, "query": MATCH},
    "knn, rescored": {"knn": KNN, "rescore": {"query": {"rescore_query": MATCH}}},
    "knn query": {"query": {"knn": KNN}},
    "knn query beside words": {
        "query": {"bool": {"should": [{"knn": KNN}, {"match": {"text": "filler"}}]}}
    },
    "nested knn query": {"query": {"nested": {"path": "passages", "query": {"knn": NESTED_KNN}}}},
    "standard retriever": {"retriever": {"standard": {"query": MATCH, "min_score": 0.001}}},
    "standard retriever of knn": {"retriever": {"standard": {"query": {"knn": KNN}}}},
    "knn retriever": {"retriever": {"knn": KNN | {"filter": EVEN}}},
    "nested knn retriever": {"retriever": {"knn": NESTED_KNN}},
}
OPENSEARCH = {
    "knn query": {"query": {"knn": {"vector": BY_FIELD}}},
    "knn query with a filter": {"query": {"knn": {"vector": BY_FIELD | {"filter": EVEN}}}},
    "knn query in a bool": {"query": {"bool": {"must": {"knn": {"vector": BY_FIELD}}}}},
    "nested knn query": {
        "query": {"nested": {"path": "passages", "query": {"knn": {"passages.vector": BY_FIELD}}}}
    },
}


def result_of(number):
    """Every third page is a question."""
    forum = 0.9 if number % 3 == 0 else number / 2000
    scores = {"forum": forum, "question": forum, "discussion": 0, "product": 1 - forum}
    if number % 3 == 0:
        return Result(("forum",), scores, subgenres=("question",))
    return Result(("product",), scores)


def fill(server, vector_mapping, settings):
    """Pages whose vectors turn ever further from the query's."""
    mapping = to_mapping(PALETTE, "page_genre", {})
    passages = {"type": "nested", "properties": {"vector": vector_mapping}}
    mapping["properties"] |= {
        "vector": vector_mapping,
        "passages": passages,
        "url": {"type": "keyword"},
    }
    server.request("PUT", server.index, body={"settings": settings, "mappings": mapping})
    lines = []
    for number in range(COUNT):
        vector = [math.cos(number / 40), math.sin(number / 40)]
        source = {
            "text": "kettle" + " filler" * (number % 7),
            "url": f"https://example.org/{number}",
            "even": number % 2 == 0,
            "vector": vector,
            "passages": [{"vector": vector}],
            "page_genre": to_stored(result_of(number), PALETTE, "test-model"),
        }
        lines += [{"index": {"_id": number}}, source]
    bulk = "".join(json.dumps(line) + "\n" for line in lines).encode()
    assert not server.request("POST", server.index, "_bulk", body=bulk, refresh="true")["errors"]


@pytest.fixture
def bodies(server):
    """The kinds of request that this server can run, on an index filled for them."""
    if not server.is_opensearch:
        exact = {"type": "dense_vector", "dims": 2, "index_options": {"type": "hnsw"}}
        fill(server, exact, {"number_of_shards": 2})
        return ELASTICSEARCH
    [node] = server.request("GET", "_nodes", "plugins")["nodes"].values()
    need(node["plugins"], f"the k-NN plugin, which scripts/servers.py gives a new {server.name}")
    method = {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"}
    fill(server, {"type": "knn_vector", "dimension": 2, "method": method}, {"index.knn": True})
    return OPENSEARCH


def scores(server, body, size):
    reply = server.search({"size": size} | body)
    assert not reply["_shards"]["failed"]
    return {int(hit["_id"]): hit["_score"] for hit in reply["hits"]["hits"]}


def test_the_preference_weighs_every_hit_that_the_search_finds(server, bodies):
    for kind, body in bodies.items():
        plain = scores(server, body, COUNT)
        expected = {n: s * float(PREFERENCE.factor(result_of(n).scores)) for n, s in plain.items()}
        best = sorted(expected.values(), reverse=True)[:5]
        found = scores(server, PREFERENCE.apply(body | {"size": 5}), 5)
        assert list(found.values()) == pytest.approx(best, rel=1e-4), kind
        assert found == pytest.approx({n: expected[n] for n in found}, rel=1e-4), kind
        assert list(found) != list(plain)[:5], kind


def test_filters_act_inside_the_vector_search(server, bodies):
    preferences = Preference(only="question"), Preference("question", without="product")
    for kind, body in bodies.items():
        for preference in preferences:
            found = scores(server, preference.apply(body), K)
            assert len(found) == K and all(number % 3 == 0 for number in found), kind
            if "even" in str(body):
                assert all(number % 2 == 0 for number in found), kind


def test_the_filter_clause_stands_by_itself(server, bodies):
    def count(**filters):
        return len(scores(server, {"query": Preference(**filters).filter_clause()}, COUNT))

    assert count() == COUNT
    assert count(only="forum") == count(only="question") == count(without="product") == COUNT / 3
    assert count(only="forum", without="question") == count(only="discussion") == 0
