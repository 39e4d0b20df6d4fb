"""What `apply` refuses, and the shape of the requests that no test server can run."""

import copy

import pytest
from opensearchpy import Q, Search

from genre_rerank import Preference, PreferenceError

PREFER, ONLY = Preference("forum"), Preference(only="forum")
BOTH = Preference("forum", without="product")
MATCH = {"match": {"text": "x"}}
SITE = {"term": {"site": "a"}}
KNN = {"field": "vector", "query_vector": [1, 0], "k": 20, "num_candidates": 50}
STANDARD = {"standard": {"query": MATCH}}


def rewritten(preference, key, value):
    return preference.apply({key: value})[key]


@pytest.mark.parametrize(
    "body",
    [
        {"query": MATCH, "min_score": 1, "post_filter": MATCH, "size": 3},
        {"knn": [KNN | {"filter": [SITE]}], "rescore": [{"query": {"rescore_query": MATCH}}]},
        {"retriever": {"rrf": {"retrievers": [STANDARD, {"knn": KNN}]}}},
    ],
)
def test_the_users_body_is_left_alone(body):
    before = copy.deepcopy(body)
    assert BOTH.apply(body) != body
    assert body == before == Preference().apply(body)


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        (MATCH, "bare `match` query"),
        ({"range": {"year": {"gte": 2020}}}, "bare `range` query"),
        ({"geo_distance": {}, "size": 3}, "bare `geo_distance` query"),
        ({"knn": {"vector": {"vector": [1, 0], "k": 3}}}, "bare `knn` query"),
        ({"id": "by-title", "params": {"words": "x"}}, "template"),
        ({"source": {"query": {"match": {"text": "{{words}}"}}}}, "template"),
        ([MATCH], "JSON object"),
        ({"Query": MATCH}, "lower case"),
        ({"query": "kettle"}, "must be an object"),
        ({"query": MATCH, "size": "many"}, "whole number"),
        ({"query": MATCH, "size": float("inf")}, "whole number"),
        ({"retriever": {"standard": "x"}}, "a retriever is"),
        ({"sort": [{"date": "desc"}]}, "sorts by a field"),
        ({"retriever": {"standard": {"sort": "date"}}}, "sorts by a field"),
        ({"query": MATCH, "rescore": {"learning_to_rank": {}}}, "rerank"),
        ({"knn": KNN, "sort": ["_score", "date"]}, "rerank"),
        ({"knn": KNN, "query": MATCH, "rank": {"rrf": {}}}, "rerank"),
        ({"retriever": {"text_similarity_reranker": {"retriever": STANDARD}}}, "rerank"),
        ({"retriever": {"rrf": {"query": "x", "fields": ["text"]}}}, "rerank"),
    ],
)
def test_what_would_fail_or_do_nothing_is_refused(body, advice):
    with pytest.raises(PreferenceError, match=advice):
        PREFER.apply(body)


def test_rrf_fuses_lists_that_each_follow_the_preference():
    fusion = {"retrievers": [STANDARD, {"knn": KNN}], "rank_window_size": 50}
    standard, rescorer = rewritten(BOTH, "retriever", {"rrf": fusion})["rrf"]["retrievers"]
    assert standard == rewritten(BOTH, "retriever", STANDARD)
    assert rescorer == BOTH.apply({"retriever": {"knn": KNN}, "size": 50})["retriever"]
    assert rescorer["rescorer"]["rescore"]["window_size"] == 50
    assert rescorer["rescorer"]["retriever"]["knn"]["filter"] == BOTH.filter_clause()


def test_linear_keeps_its_weights():
    entry = {"retriever": STANDARD, "weight": 2, "normalizer": "minmax"}
    [result] = rewritten(BOTH, "retriever", {"linear": {"retrievers": [entry]}})["linear"][
        "retrievers"
    ]
    assert result == entry | {"retriever": rewritten(BOTH, "retriever", STANDARD)}


def test_filters_reach_through_a_retriever_that_reranks():
    reranker = {"text_similarity_reranker": {"retriever": {"knn": KNN}}}
    [options] = rewritten(ONLY, "retriever", reranker).values()
    assert options["retriever"]["knn"]["filter"] == ONLY.filter_clause()


def test_hybrid_stays_outermost_and_neural_is_filtered_within():
    neural = {"neural": {"vector": {"query_text": "x", "k": 5, "filter": SITE}}}
    body = BOTH.apply({"query": {"hybrid": {"queries": [MATCH, neural]}}, "min_score": 0.4})
    words, meaning = (query["bool"] for query in body["query"]["hybrid"]["queries"])
    assert words == {"must": rewritten(BOTH, "query", MATCH), "filter": BOTH.filter_clause()}
    inner = meaning["must"]["function_score"]["query"]["neural"]["vector"]
    assert inner["filter"] == {"bool": {"filter": [SITE, BOTH.filter_clause()]}}
    assert body["min_score"] == 0.4


def test_parts_that_are_none_are_absent():
    body = {"query": MATCH, "knn": None, "retriever": None, "size": None, "min_score": None}
    assert BOTH.apply(body) == BOTH.apply({"query": MATCH})


def test_a_field_named_knn_is_no_vector_search():
    query = {"range": {"knn": {"gte": 1}}}
    assert rewritten(ONLY, "query", query) == query


def test_the_dsl_is_read_wherever_it_stands():
    assert BOTH.apply({"query": Q(MATCH)}) == BOTH.apply({"query": MATCH})
    search = Search(index="pages").query(MATCH)
    assert isinstance(BOTH.apply(search), Search)
    assert search.to_dict() == {"query": MATCH}
