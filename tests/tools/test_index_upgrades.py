"""Indexes of 0.1.0 go on working, and any index grows into a palette that holds its own."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import tantivy

from genre_rerank import Palette, Preference, PreferenceError, Result
from genre_rerank_tools import Document, EngineError, open_index
from tests.support import FACTS, FIXTURES, ROOT, document, need, store
from tests.tools.indexes import TWO_LEVELS, found, labelled

NOBODY = 65534
KILLED_AT = """
import os, sys
from pathlib import Path
from genre_rerank_tools import open_index
from genre_rerank_tools.engines.embedded.writing import Writer
from tests.tools.indexes import TWO_LEVELS

{} = lambda *_: os._exit(9)
open_index(sys.argv[1]).write([], TWO_LEVELS)
"""


@pytest.fixture
def format_1(tmp_path):
    return shutil.copytree(FIXTURES / "format-1/index", tmp_path / "old")


def contents(index):
    hits = index.search("").hits
    pages = {page.id: (page.url, page.title, page.text) for page in index.pages()}
    return {hit.id: (hit.genres, hit.scores, pages[hit.id]) for hit in hits}


def assert_grows(target):
    reader = open_index(target)
    before = contents(reader)
    with pytest.raises(PreferenceError, match="unknown genre"):
        reader.preference("question")
    store(open_index(target), [labelled("new", "kettle", "question")], TWO_LEVELS)
    assert reader.palette == TWO_LEVELS.palette
    assert {name: kept for name, kept in contents(reader).items() if name != "new"} == before
    assert sorted(found(reader, "kettle boil genre:forum")) == ["new", "thread"]
    assert found(reader, "kettle", Preference("question"))[0] == "new"
    assert reader.search("genre:forum").subgenre_facets == {"forum": {"question": 1}}


def test_an_index_grows_and_an_open_one_follows(target):
    store(open_index(target), [document("thread", "kettle", "forum"), document("blank", "")])
    assert_grows(target)


def test_an_embedded_index_of_format_1_grows(format_1):
    models = {field["model"] for field in open_index(format_1).stored_fields()}
    assert_grows(format_1)
    assert {path.name for path in format_1.iterdir()} <= {
        "genre-rerank.json",
        "genre-rerank.lock",
        "genre-rerank-pages-1",
    }
    index = open_index(format_1)
    assert models <= {field["model"] for field in index.stored_fields()}
    assert dict(index.source_files()) == {"thread": None, "faq": None, "blank": None, "new": ""}


def test_a_server_index_of_format_1_grows(server):
    stored = json.loads((FIXTURES / "format-1/documents.json").read_bytes())
    stored["mappings"]["_meta"]["genre_rerank_pages"] = 1  # as `index` marked its own
    stored["mappings"]["properties"]["id"] = {"type": "keyword"}
    server.create(**stored["mappings"])
    for name, source in stored["documents"].items():
        server.put(name, source | {"id": name})
    assert_grows(server.target)


def test_searching_leaves_format_1_as_it_is(format_1):
    assert found(open_index(format_1), "kettle genre:forum") == ["thread"]
    assert json.loads((format_1 / "genre-rerank.json").read_bytes())["format"] == 1


@pytest.mark.parametrize("step", ["Writer.replace", "Path.replace", "Path.unlink"])
def test_a_kill_during_a_migration_loses_nothing(format_1, step):
    before = contents(open_index(format_1))
    killed = subprocess.run([sys.executable, "-c", KILLED_AT.format(step), format_1], cwd=ROOT)
    assert killed.returncode == 9
    assert contents(open_index(format_1)) == before
    assert contents(store(open_index(format_1), [], TWO_LEVELS)) == before
    assert [path.parent.name for path in format_1.rglob("meta.json")] == ["genre-rerank-pages-1"]


def test_a_migration_gives_way_to_a_writer_of_the_old_release(format_1):
    old_writer = tantivy.Index.open(str(format_1)).writer()
    with old_writer, pytest.raises(EngineError, match="another process is writing"):
        store(open_index(format_1), [], TWO_LEVELS)
    assert open_index(format_1).palette == FACTS.palette


def test_an_index_of_format_2_opens_whole(tmp_path):
    """Never rebuild this fixture."""
    index = open_index(shutil.copytree(FIXTURES / "format-2/index", tmp_path / "index"))
    queries = ["C++", "cafe", "电池", "กาต้มน้ำ", "genre:question", "questions"]
    assert [found(index, query) for query in queries] == [["thread"]] * 5 + [["faq"]]
    [hit] = index.search("kettle", Preference("question", without="Q&A")).hits
    assert (hit.genre, hit.subgenre, hit.scores["question"]) == ("forum", "question", 0.5)
    assert store(index, [document("faq", "replaced")], TWO_LEVELS).search("").total == 3


def test_an_open_index_follows_one_that_is_made_anew(target):
    reader = store(open_index(target), [document("a", "batteries", "forum")])
    assert found(reader, "batteries") == ["a"]
    if "://" in target:
        reader.connection.request("DELETE", reader.index)
    else:
        shutil.rmtree(target)
    page = Document("b", "", "", "batteries", Result(("shop",), {"shop": 1.0}))
    facts = FACTS._replace(palette=Palette(("manual", "shop")))
    store(open_index(target, analyzer="standard"), [page], facts)
    assert found(reader, "batteries genre:shop") == ["b"]
    with pytest.raises(EngineError, match="has the analyzer standard"):
        store(open_index(target, analyzer="german"), [], facts)


@contextmanager
def unable_to_write(folder):
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # root may write anywhere
    try:
        yield
    finally:
        os.seteuid(user)


def test_an_index_that_may_only_be_read_is_searched_and_followed():
    need(os.name == "posix", "POSIX permissions")
    with TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        folder = Path(scratch, "index")
        reader = open_index(folder)
        for count, name in enumerate("ab", 1):
            store(open_index(folder), [document(name, "kettle")])
            assert next(folder.rglob("meta.json")).stat().st_mode & 0o044 == 0o044
            with unable_to_write(folder):
                assert len(found(reader, "kettle")) == count
                with pytest.raises(EngineError, match="Permission denied"):
                    store(reader, [])
            for path in folder, *folder.rglob("*"):
                path.chmod(path.stat().st_mode | 0o200)


def test_a_genre_never_becomes_a_subgenre_unasked(target):
    owners = FACTS._replace(palette=Palette((*FACTS.palette.genres, "question")))
    index = store(open_index(target), [document("a", "kettle", "question")], owners)
    with pytest.raises(EngineError, match="another palette"):
        store(index, [], TWO_LEVELS)
    assert index.search("kettle").facets == {"question": 1}
