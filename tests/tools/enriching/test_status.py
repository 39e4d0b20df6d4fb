import json
import shutil

from genre_rerank import GenreModel
from genre_rerank_tools import open_index
from genre_rerank_tools.enriching import api
from tests.support import FACTS, FIXTURES, cli, document, store
from tests.tools.enriching.indexes import fill, load, thread, update, watched


def test_an_index_of_ours_on_each_engine(target, small_model):
    pages = [document("a", "x", "forum"), document("b", "y", "forum"), document("c", "")]
    index = store(open_index(target), pages)
    found = api.status(index)
    assert (found.documents, found.no_genre, found.behind, found.model) == (3, 1, 0, FACTS.id)
    assert (found.genres, found.models) == ({"forum": 2}, {FACTS.id: 3})
    other = api.status(index, small_model)
    assert (other.out_of_date, other.model) == (3, GenreModel.load(small_model).id)


def test_an_embedded_index_of_the_first_release(tmp_path):
    index = open_index(shutil.copytree(FIXTURES / "format-1/index", tmp_path / "index"))
    assert api.status(index).genres == {"Q&A": 1, "forum": 1}


def test_a_users_index_before_and_after_enrich(server, enrich, model):
    fill(server, 4)
    assert api.status(open_index(server.target)).unscored == 4
    enrich()
    update(server, "0", {"title": "Changed"})
    server.put("new", thread("new"))
    index, writes = watched(open_index(server.target))
    found = api.status(index)
    assert (found.documents, found.unscored, found.out_of_date, found.failed) == (5, 1, 1, 0)
    assert found.models == {model.id: 4} and writes == []


def test_the_exit_code_serves_a_monitor(opensearch):
    fill(opensearch, 9)
    api.enrich(open_index(opensearch.target))
    opensearch.put("new", thread("new"))
    command = ["status", "--index", opensearch.target]
    assert json.loads(cli(*command, "--json", code=1).stdout)["behind"] == 1
    assert "90.0%  forum" in cli(*command, "--tolerance", "10").stdout


def test_documents_of_format_2_open_whole_and_stay_current(server):
    saved = json.loads((FIXTURES / "format-2/documents.json").read_bytes())
    server.create(**saved["mappings"])
    load(server, saved["documents"])
    index = open_index(server.target)
    found = api.status(index)
    assert (found.model, found.out_of_date, found.failed, found.no_genre) == ("test-model", 0, 1, 1)
    [hit] = index.search("genre:question").hits
    assert (hit.id, hit.genre, hit.scores["question"]) == ("thread", "forum", 0.5)
