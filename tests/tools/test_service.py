import json
import shutil

import httpx
import pytest

from genre_rerank import Page, Palette, Preference, Result
from genre_rerank_tools import Document, open_index
from genre_rerank_tools.service.guard import MAX_REQUEST_BYTES
from genre_rerank_tools.workers.classifier import ModelFacts
from tests.support import DEMO, PRODUCT_TEXT, THREAD, THREAD_TEXT, document, refusal, store

JSON = {"content-type": "application/json"}
HUGE = 10**400


@pytest.fixture(scope="module")
def api(serving, small_index):
    with serving(small_index) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


def post(api, path, **body):
    """Unlike httpx's own encoder, this sends half an emoji and NaN."""
    return api.post(path, content=json.dumps(body), headers=JSON)


def classified(api, *pages):
    return post(api, "/classify", pages=pages).raise_for_status().json()["results"]


def test_classify_matches_the_library_at_both_levels(api, model):
    [result] = classified(api, {"id": 0, "html": THREAD})
    [expected] = model.classify([Page(html=THREAD)])
    assert result == {
        "id": "0",
        "url": None,
        "genre": "forum",
        "subgenre": expected.subgenre,
        "genres": ["forum"],
        "subgenres": list(expected.subgenres),
        "scores": expected.scores,
    }


def test_half_an_emoji_is_no_fault(api):
    [result] = classified(api, {"title": "\ud83d", "text": THREAD_TEXT})
    assert result["genre"] == "forum"


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ({"id": "bad", "html": 5}, "html: Input should be a valid string"),
        ({"id": "bad", "text": ["a"]}, "text: Input should be a valid string"),
        ({"id": "bad", "title": float("nan")}, "title: Input should be a valid string"),
        ({"id": "bad", "hmtl": THREAD}, "hmtl: Extra inputs are not permitted"),
        ({"id": "bad", "html": "%PDF-"}, "a binary file"),
        ({"id": {"a": 1}}, "id."),
        ("<p>a bare string</p>", "should be an object"),
        (None, "should be an object"),
    ],
)
def test_a_bad_page_gets_an_error_and_fails_no_other(api, page, cause):
    before, bad, after = classified(api, {"html": THREAD}, page, {"text": THREAD_TEXT})
    assert [before["genre"], bad["genre"], after["genre"]] == ["forum", None, "forum"]
    assert cause in bad["error"]
    assert bad["id"] == ("bad" if "bad" in str(page) else None)


def test_a_stray_byte_fails_its_own_page_alone(api):
    body = b'{"pages": [{"text": "caf\xe9"}, %s]}' % json.dumps({"html": THREAD}).encode()
    bad, good = api.post("/classify", content=body, headers=JSON).json()["results"]
    assert "UTF-8" in bad["error"] and good["genre"] == "forum"


@pytest.mark.parametrize("body", ["", "{", "[]", "{}", '{"pages": {}}', '{"pages": [], "x": []}'])
def test_a_malformed_batch_is_refused(api, body):
    assert api.post("/classify", content=body, headers=JSON).status_code == 422


def test_a_body_that_is_not_sent_as_json_is_told_so(api):
    reply = api.post("/classify", content='{"pages": []}', headers={"content-type": "text/plain"})
    assert (reply.status_code, "application/json" in reply.text) == (422, True)


def test_it_opens_no_path_and_fetches_no_url(api):
    path = DEMO / "thread-cold.html"
    pages = {"path": str(path)}, {"url": path.as_uri()}, {"url": str(api.base_url)}
    assert [result["genre"] for result in classified(api, *pages)] == [None] * 3


def test_search(api):
    found = api.get("/search", params={"q": "kettle", "prefer": "forum=2", "size": 2}).json()
    assert [hit["genre"] for hit in found["hits"]] == ["forum"] * 2


@pytest.mark.parametrize(
    "parameters",
    [{"prefer": "forms"}, {"size": 5000}, {"strength": 7}, {"prefers": "forum"}, {"page": 0}],
)
def test_a_bad_search_is_the_callers_error(api, parameters):
    assert api.get("/search", params=parameters).status_code in (400, 422)


def test_search_says_what_it_inferred_and_infers_only_when_asked(api):
    assert api.get("/search?q=kettle forum thread").json()["inferred"] is None
    found = api.get("/search?q=kettle forum thread&infer=true").json()
    assert found["inferred"]["prefer"] == found["preference"]["prefer"] == {"forum": 1}
    assert found["hits"][0]["genre"] == "forum"
    assert api.get("/search?q=kettle forum&infer=true&prefer=product").json()["inferred"] is None


def test_search_says_how_it_read_the_query(api):
    found = api.get("/search?q=kettle -genre:Shop").json()
    assert (found["topic"], found["preference"]["without"]) == ("kettle", ["product"])
    described = api.get("/openapi.json").json()["components"]["schemas"]["Found"]["properties"]
    assert found.keys() == described.keys()


def test_a_stored_page_is_read_by_its_id(api):
    assert api.get("/page?id=thread-0").json()["text"] == "kettle leaks again"
    assert api.get("/page", params={"id": str(DEMO / "pages.csv")}).status_code == 404


def test_rewrite_and_rerank(api):
    body = {"query": {"match": {"text": "x"}}}
    rewritten = post(api, "/rewrite", body=body, prefer=["Forum"]).json()
    assert rewritten == Preference("forum").apply(body)
    hits = [{"score": 1.1, "text": PRODUCT_TEXT}, {"score": 1, "text": THREAD_TEXT}]
    reranked = post(api, "/rerank", hits=hits, prefer={"forum": 1}).json()["hits"]
    assert [hit["text"] for hit in reranked] == [THREAD_TEXT, PRODUCT_TEXT]


def test_rewrite_says_what_it_inferred_and_leaves_the_cue_out(serving, tmp_path):
    with serving(open_index(tmp_path)) as url:  # with no index, it has the model's palette
        request = {"body": {"query": {"match": {"text": "kettle forum"}}}, "infer": True}
        reply = httpx.post(f"{url}/rewrite", json=request)
    inferred = json.loads(reply.headers["genre-inferred"])
    expected = Preference(inferred["prefer"], strength=inferred["strength"])
    assert inferred["cue"] == "forum"
    assert reply.json() == expected.apply({"query": {"match": {"text": "kettle"}}})


def test_rerank_says_what_it_inferred(api):
    hits = [{"score": 1.1, "text": PRODUCT_TEXT}, {"score": 1, "text": THREAD_TEXT}]
    reranked = post(api, "/rerank", hits=hits, q="kettle forum", infer=True).json()
    assert reranked["inferred"]["prefer"] == {"forum": 1}
    assert reranked["hits"][0]["text"] == THREAD_TEXT
    assert "`q`" in post(api, "/rerank", hits=hits, infer=True).json()["detail"]


@pytest.mark.parametrize(
    "genre",
    [{"scores": [1]}, {"scores": {"forum": "x"}}, {"scores": {"forum": HUGE}}, {"label": 3}],
)
def test_a_malformed_hit_is_the_callers_error(api, genre):
    hits = [{"score": 1, "page_genre": genre}]
    assert post(api, "/rerank", hits=hits, prefer=["forum"]).status_code in (400, 422)


@pytest.mark.parametrize(
    "body",
    [
        {"hits": [{"_score": HUGE}]},
        {"hits": [{"score": -HUGE}]},
        {"hits": [{"score": float("inf")}]},
        {"hits": [], "strength": HUGE},
        {"hits": [], "prefer": {"forum": HUGE}},
    ],
)
def test_a_number_too_large_to_use_is_refused(api, body):
    assert post(api, "/rerank", **body).status_code == 422


def test_a_request_past_a_limit_is_refused(api):
    assert len(classified(api, *[{}] * 1000)) == 1000
    for path, key in ("/classify", "pages"), ("/rerank", "hits"):
        reply = post(api, path, **{key: [{}] * 1001})
        assert (reply.status_code, "at most 1000" in reply.text) == (413, True)
    chunks = [b" " * 1_000_000] * (MAX_REQUEST_BYTES // 1_000_000 + 1)
    for content in b"".join(chunks), iter(chunks):
        assert api.post("/classify", content=content, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    ("path", "opening"), [("/classify", '{"pages":'), ("/rerank", '{"hits":'), ("/classify", "")]
)
def test_a_long_list_is_refused_without_being_read_to_its_end(api, path, opening):
    unfinished = f"{opening}[{'{},' * 2000}"
    assert api.post(path, content=unfinished, headers=JSON).status_code == 413


def test_the_service_follows_its_index_into_a_palette_with_families(serving, target):
    store(open_index(target), [document("old", "kettle", "forum")])
    with serving(open_index(target)) as url, httpx.Client(base_url=url) as api:
        genres = api.get("/genres").json()
        assert (genres["families"], api.get("/search?only=qa").status_code) == ({}, 400)

        palette = Palette(tuple(genres["genres"]), families={"forum": ("discussion", "question")})
        scores = dict.fromkeys(palette.names, 0.0) | {"forum": 1.0, "question": 1.0}
        result = Result(("forum",), scores, subgenres=("question",))
        store(
            open_index(target),
            [Document("new", "", "", "kettle", result)],
            ModelFacts(palette, "2"),
        )

        genres = api.get("/genres").json()
        assert genres["families"]["forum"]["question"] == "One question and its answers"
        assert "qa" in genres["aliases"]["question"]
        found = api.get("/search?q=kettle&only=qa").json()
        assert [(hit["id"], hit["subgenre"]) for hit in found["hits"]] == [("new", "question")]
        assert found["subgenre_facets"] == {"forum": {"question": 1}}


def test_the_service_follows_an_index_rebuilt_with_another_analyzer(serving, target):
    store(open_index(target), [document("english", "kettles", "forum")])
    with serving(index := open_index(target)) as url:
        assert httpx.get(f"{url}/search?q=kettle").json()["total"] == 1
        if "://" in target:
            index.connection.request("DELETE", target.rpartition("/")[2])
        else:
            shutil.rmtree(target)
        store(open_index(target, analyzer="german"), [document("german", "Häuser", "forum")])
        hits = httpx.get(f"{url}/search?q=Haus").json()["hits"]
        assert [hit["id"] for hit in hits] == ["german"]


def test_the_description_covers_every_route(api):
    description = api.get("/openapi.json").json()
    routes = "classify search page rewrite rerank genres health ready metrics"
    assert description["paths"].keys() == {f"/{route}" for route in routes.split()}
    assert "html" in description["components"]["schemas"]["PageIn"]["properties"]


def test_another_host_name_needs_a_token(api):
    assert api.get("/genres", headers={"host": "rebound.example"}).status_code == 403
    assert "needs a token" in refusal("serve", "--host", "0.0.0.0")
