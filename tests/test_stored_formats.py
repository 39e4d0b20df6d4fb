"""What each released format stored must open whole for ever. Never rebuild these fixtures."""

import json
import shutil

import pytest

from genre_rerank import GenreModel, Page, Preference
from genre_rerank_tools import open_index
from tests.support import FIXTURES, document, store

FORMAT_1 = FIXTURES / "format-1"
MODELS = json.loads((FORMAT_1 / "models.json").read_bytes())
STORED = json.loads((FORMAT_1 / "documents.json").read_bytes())


def assert_whole(index):
    found = index.search("kettle 电池", Preference("Q&A", strength=1))
    assert found.facets == {"Q&A": 1, "forum": 1}
    hits = {hit.id: (hit.title, hit.genre, hit.scores.get("product")) for hit in found.hits}
    assert found.hits[0].id == "faq"
    assert hits == {
        "faq": ("Questions", "Q&A", 0),
        "thread": ("A thread", "forum", 0.25),
        "blank": ("", None, None),
    }


@pytest.mark.parametrize("method", MODELS["models"])
def test_a_model_gives_the_scores_that_it_gave(method):
    model, then = GenreModel.load(FORMAT_1 / f"{method}.model"), MODELS["models"][method]
    results = model.classify(Page(**page) for page in MODELS["pages"])
    assert [result.scores for result in results] == [
        pytest.approx(scores, abs=1e-4) for scores in then["scores"]
    ]
    assert model.id == then["id"]


def test_a_model_of_the_second_format_keeps_its_families_rules_and_corrections():
    model = GenreModel.load(FIXTURES / "format-2/own.model")
    then = json.loads((FIXTURES / "format-2/own-model.json").read_bytes())
    results = model.classify(Page(**page) for page in then["pages"])
    assert [list(result.labels) for result in results] == then["labels"]
    assert [r.scores for r in results] == [pytest.approx(s, abs=1e-4) for s in then["scores"]]
    assert model.id == then["id"]


def test_an_embedded_index_is_searched_and_written(tmp_path):
    index = open_index(shutil.copytree(FORMAT_1 / "index", tmp_path / "index"))
    assert_whole(index)
    assert store(index, [document("faq", "replaced"), document("new", "x")]).search("").total == 4


def test_stored_documents_are_searched(server):
    server.create(**STORED["mappings"])
    for name, source in STORED["documents"].items():
        server.put(name, source)
    assert_whole(open_index(server.target))


def test_stored_documents_are_reranked():
    hits = [{"_id": name, "_score": 1, "_source": s} for name, s in STORED["documents"].items()]
    assert [hit["_id"] for hit in Preference("Q&A", without="forum").rerank(hits)] == [
        "faq",
        "blank",
    ]
