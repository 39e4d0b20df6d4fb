import json

import httpx
import pytest

from genre_rerank import Page, Preference
from genre_rerank_tools.service.guard import MAX_REQUEST_BYTES
from tests.support import DEMO, PRODUCT_TEXT, THREAD, THREAD_TEXT, refusal

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def api(serving, demo_index):
    with serving("--index", demo_index) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


def test_classify_matches_the_library_and_survives_bad_pages(api, model):
    pages = [{"id": 0, "html": THREAD}, {"html": "%PDF-"}, {"title": "\ud83d", "text": THREAD_TEXT}]
    results = api.post("/classify", content=json.dumps({"pages": pages}), headers=JSON).json()[
        "results"
    ]
    assert [result["genre"] for result in results] == ["forum", None, "forum"]
    assert (results[0]["id"], results[0]["scores"]) == (
        "0",
        model.classify([Page(html=THREAD)])[0].scores,
    )


def test_it_opens_no_path_and_fetches_no_url(api):
    path = DEMO / "thread-cold.html"
    assert api.post("/classify", json={"pages": [{"path": str(path)}]}).status_code == 422
    pages = [{"url": path.as_uri()}, {"url": str(api.base_url)}]
    assert [r["genre"] for r in api.post("/classify", json={"pages": pages}).json()["results"]] == [
        None
    ] * 2


def test_search(api):
    found = api.get("/search", params={"q": "battery", "prefer": "forum=2", "size": 2}).json()
    assert [hit["genre"] for hit in found["hits"]] == ["forum"] * 2
    for parameters in {"prefer": "forums"}, {"size": 5000}, {"strength": 7}, {"prefers": "forum"}:
        assert api.get("/search", params=parameters).status_code in (400, 422)


def test_rewrite_and_rerank(api):
    body = {"query": {"match": {"text": "x"}}}
    assert api.post("/rewrite", json={"body": body, "prefer": ["Forum"]}).json() == Preference(
        "forum"
    ).apply(body)
    hits = [{"score": 1.1, "text": PRODUCT_TEXT}, {"score": 1, "text": THREAD_TEXT}]
    assert (
        api.post("/rerank", json={"hits": hits, "prefer": {"forum": 1}}).json()["hits"][0]
        == hits[1]
    )


@pytest.mark.parametrize(
    "genre", [{"scores": [1]}, {"scores": {"forum": "x"}}, {"label": 3}, {"format": "x"}]
)
def test_a_malformed_hit_is_the_callers_error(api, genre):
    request = {"hits": [{"score": 1, "page_genre": genre}], "prefer": ["forum"]}
    assert api.post("/rerank", json=request).status_code == 400


def test_the_description_covers_every_route(api):
    paths = api.get("/openapi.json").json()["paths"]
    assert paths.keys() == {"/classify", "/search", "/rewrite", "/rerank", "/genres"}


def test_a_request_past_the_limit_is_refused(api):
    chunks = [b" " * 1_000_000] * (MAX_REQUEST_BYTES // 1_000_000 + 1)
    for content in b"".join(chunks), iter(chunks):
        assert api.post("/classify", content=content, headers=JSON).status_code == 413


def test_another_host_name_needs_a_token(api):
    assert api.get("/genres", headers={"host": "rebound.example"}).status_code == 403
    assert "needs a token" in refusal("serve", "--host", "0.0.0.0")


def test_a_token_guards_the_api_which_works_with_no_index(serving, tmp_path):
    with serving("--token", "sesame", "--index", tmp_path) as url:
        assert httpx.get(f"{url}/genres", headers={"authorization": "Bearer no"}).status_code == 401
        assert (
            "forum" in httpx.get(f"{url}/genres", headers={"authorization": "Bearer sesame"}).text
        )
