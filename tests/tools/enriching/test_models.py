"""Which model an index follows, and moving it from one to another."""

import shutil
import threading

import pytest

from genre_rerank import Enricher, GenreModel
from genre_rerank.learning import train
from genre_rerank_tools import EngineError, open_index
from genre_rerank_tools.enriching import api
from tests.support import lesson, lessons
from tests.tools.enriching.indexes import fill, load, relayed, stored, thread
from tests.tools.indexes import found

FIRST_BUNDLED = "608f68ff7ea43dba"
FIRST_GENRES = ["article", "collection", "documentation", "forum", "listing", "product", "service"]


@pytest.fixture(scope="module")
def smaller_model(tmp_path_factory):
    """Its genres, forum and shop, are among those of `small_model`."""
    path = tmp_path_factory.mktemp("model") / "smaller.model"
    train(lessons("forum", "shop")).save(path)
    return path


def enriched_by_the_first_release(server, model_id):
    """It recorded the model in documents alone. The mapping is strict, as an owner's may be."""
    keyword = {"type": "keyword"}
    properties = {
        "label": keyword,
        "scores": {"properties": {genre: {"type": "float"} for genre in FIRST_GENRES}},
        "model": keyword,
        "format": {"type": "integer"},
        "error": keyword | {"ignore_above": 256},
    }
    about = {"format": 1, "genres": FIRST_GENRES, "multilabel": False}
    server.create(
        _meta={"genre_rerank": {"page_genre": about}},
        properties={"page_genre": {"dynamic": "strict", "properties": properties}},
    )
    scores = dict.fromkeys(FIRST_GENRES, 0.0) | {"forum": 1.0}
    old = {"label": "forum", "scores": scores, "model": model_id, "format": 1}
    load(server, {number: thread(number) | {"page_genre": old} for number in range(8)})


def test_an_index_of_the_first_release_follows_the_bundled_model(server, enrich, model):
    enriched_by_the_first_release(server, FIRST_BUNDLED)
    assert 0 < enrich(slice=(1, 2)).done < 8
    index = open_index(server.target)
    assert index.palette == model.palette and index.search("genre:forum").total == 8
    rescored = {name for name, subgenre in stored(server, "subgenre").items() if subgenre}
    [subgenre] = set(stored(server, "subgenre").values()) - {None}
    assert set(found(index, f"genre:{subgenre}")) == rescored
    preferring = found(index, "", index.preference(subgenre))
    assert len(preferring) == 8 and set(preferring[: len(rescored)]) == rescored
    enrich()
    assert set(stored(server, "model").values()) == {model.id} and enrich().due == 0


def test_an_index_of_the_first_release_stays_with_its_owners_model(server, enrich):
    enriched_by_the_first_release(server, "0123456789abcdef")
    with pytest.raises(EngineError, match=r"owner's model 0123456789abcdef.*--model bundled"):
        enrich()
    assert enrich(model="bundled").done == 8 and enrich().due == 0


def test_an_enricher_writes_to_an_index_of_the_first_release(server, model):
    enriched_by_the_first_release(server, FIRST_BUNDLED)
    enricher = Enricher(model, text="body")
    server.request("PUT", server.index, "_mapping", body=enricher.mapping(server.mapping()))
    load(server, {"new": next(enricher([thread("new")]))})
    assert open_index(server.target).search("genre:forum").total == 9


def test_a_plain_rerun_uses_the_owners_model(server, enrich, small_model):
    fill(server)
    enrich(model=small_model)
    server.put("new", thread("new"))
    assert enrich().done == 1
    assert set(stored(server, "model").values()) == {GenreModel.load(small_model).id}


def test_the_owners_model_is_never_replaced_for_want_of_its_file(
    opensearch, small_model, smaller_model, tmp_path
):
    fill(opensearch)
    file = shutil.copy(small_model, tmp_path / "mine.model")
    api.enrich(open_index(opensearch.target), file)
    shutil.copy(smaller_model, file)
    with pytest.raises(EngineError, match="is now another"):
        api.enrich(open_index(opensearch.target))
    file.unlink()
    with pytest.raises(EngineError, match=r"mine\.model.*--model"):
        api.enrich(open_index(opensearch.target))


def test_moving_to_another_palette(server, enrich, small_model, model):
    fill(server, 1)
    enrich()
    with pytest.raises(EngineError, match="--replace-palette"):
        enrich(model=small_model)
    enrich(open_index(server.target, field="mine"), small_model)
    assert open_index(server.target).palette == model.palette
    enrich(model=small_model, replace_palette=True)
    [hit] = open_index(server.target).search("").hits
    assert hit.scores.keys() == {"forum", "manual", "shop"}


def test_a_live_index_moves_to_a_new_model_while_queries_run(
    server, enrich, smaller_model, small_model, monkeypatch
):
    monkeypatch.setattr("genre_rerank_tools.enriching.survey.MAX_BATCH", 10)
    pages = [lesson(genre, n).page for genre in ("forum", "shop", "manual") for n in range(10)]
    load(server, {p.id: {"url": f"{p.url}/{p.id}", "text": p.text, "html": p.html} for p in pages})
    enrich(model=smaller_model)
    searched, answers, progress = open_index(server.target), [], []
    done = threading.Event()

    def query():
        while not done.is_set():
            try:
                answers.append(searched.search("test", searched.preference("forum")).total)
            except Exception as error:
                answers.append(error)

    def look(_, request):
        if request.path == "/_bulk":
            server.request("POST", server.index, "_refresh")
            progress.append(api.status(open_index(server.target)).out_of_date)

    (searcher := threading.Thread(target=query)).start()
    try:
        enrich(relayed(open_index(server.target), look), small_model)
    finally:
        done.set()
        searcher.join()
    assert set(answers) == {30}
    assert progress == [30, 20, 10] and api.status(searched).behind == 0
    assert open_index(server.target).search("genre:manual").total == 10
