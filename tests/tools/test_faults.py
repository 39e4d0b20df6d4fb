"""Pages and plugins that hang or crash, kills, full disks and second writers."""

import json
import signal
import subprocess
import sys
import time

import pytest

from genre_rerank import GenreModel, Page
from genre_rerank.learning import Example
from genre_rerank_tools import Classifier, EngineError, open_index, read_sources
from tests.support import (
    COMMAND,
    DEMO,
    FACTS,
    PRODUCT,
    THREAD,
    THREAD_TEXT,
    cli,
    document,
    json_lines,
    lessons,
    refusal,
    store,
    write_json_lines,
    write_lessons,
)

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
UNRULY = """
import os, time
from genre_rerank import featurizer, hookimpl

@featurizer("unruly")
def unruly(page):
    print("noise") if page.id == "noisy" else None
    time.sleep(60) if page.id == "hang" else None
    os.abort() if page.id == "crash" else None
    return ["token"]

@hookimpl
def register_featurizers():
    return [unruly]
"""


def limit(name, size):
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (size, size))


def test_a_plugin_that_hangs_or_crashes_costs_that_page_alone(tmp_path):
    (plugin := tmp_path / "unruly.py").write_text(UNRULY)
    labelled, model = write_lessons(tmp_path / "a.jsonl", lessons()), tmp_path / "model"
    cli("train", labelled, "--plugin", plugin, "--featurizer", "unruly", "--out", model)
    assert "'unruly'" in refusal("classify", labelled, "--model", model)
    names = ["a", "hang", "noisy", "crash", "b"]
    pages = write_json_lines(tmp_path / "b.jsonl", [{"id": n, "html": THREAD} for n in names])
    options = ["--model", model, "--plugin", plugin, "--time-limit", "2", "--json"]
    done = cli("classify", pages, *options, code=1, cwd=tmp_path)
    assert [bool(line["scores"]) for line in json_lines(done.stdout)] == [
        True,
        False,
        True,
        False,
        True,
    ]
    assert "hang: it took longer" in done.stderr and "crash: it crashed" in done.stderr


def test_a_page_that_crashes_a_plugin_in_training_costs_itself_alone(tmp_path):
    (plugin := tmp_path / "unruly.py").write_text(UNRULY)
    examples = [*lessons(), Example(Page(html=THREAD, id="crash"), "forum")]
    labelled, options = write_lessons(tmp_path / "a.jsonl", examples), ["--featurizer", "unruly"]
    done = cli("train", labelled, "--plugin", plugin, *options, "--out", tmp_path / "m", code=1)
    assert "crash: it crashed" in done.stderr and "36 pages done" in done.stderr


@posix
@pytest.mark.parametrize("cap", [None, 2_000_000_000])
def test_a_page_that_eats_memory_costs_itself_alone(tmp_path, cap):
    bomb = "".join(f"<p><font size={n}>x</p>" for n in range(4200))
    pages = write_json_lines(tmp_path / "a.jsonl", [{"html": h} for h in (THREAD, bomb, PRODUCT)])
    done = cli("classify", pages, "--json", code=1, preexec_fn=cap and limit("RLIMIT_AS", cap))
    assert [line["genre"] for line in json_lines(done.stdout)] == ["forum", None, "product"]
    assert "a.jsonl:2" in done.stderr


@posix
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_an_interrupted_index_stays_whole_and_a_rerun_completes_it(tmp_path, how):
    folder, records = tmp_path / "index", [{"id": n, "text": THREAD_TEXT} for n in range(300)]
    cli("index", DEMO / "pages.csv", "--index", folder)
    pages = write_json_lines(tmp_path / "a.jsonl", records)
    with subprocess.Popen(
        [*COMMAND, "index", "-", "--index", folder],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # off in the background
    ) as writer:
        writer.stdin.write(pages.read_bytes())  # more than a pipe holds, so it is under way
        writer.stdin.flush()
        assert "another process is writing" in refusal("index", pages, "--index", folder)
        assert open_index(folder).search("").total >= 12
        writer.send_signal(getattr(signal, how))
        assert writer.wait(20) in (-9, 130)
    assert open_index(folder).search("sourdough").total == 2
    cli("index", pages, "--index", folder)
    assert open_index(folder).search("").total == 312


@posix
def test_a_full_disk_leaves_the_index_and_the_model_whole(tmp_path, small_model):
    folder, model, full = tmp_path / "index", tmp_path / "model", limit("RLIMIT_FSIZE", 3000)
    cli("index", DEMO / "thread-cold.html", "--index", folder)
    assert "cannot use the index" in refusal(
        "index", DEMO / "pages.csv", "--index", folder, preexec_fn=full
    )
    assert open_index(folder).search("").total == 1
    cli("index", DEMO / "pages.csv", "--index", folder)

    model.write_bytes(small_model.read_bytes())
    labelled = write_lessons(tmp_path / "a.jsonl", lessons("forum", "shop"))
    assert "cannot write" in cli("train", labelled, "--out", model, preexec_fn=full, code=2).stderr
    assert model.read_bytes() == small_model.read_bytes() and not list(tmp_path.glob(".*"))


def test_a_kill_while_saving_leaves_the_old_model(tmp_path, small_model):
    (model := tmp_path / "model").write_bytes(small_model.read_bytes())
    code = "import sys, genre_rerank as g; m = g.GenreModel.load(); m.save(sys.argv[1]); input()"
    with subprocess.Popen([sys.executable, "-c", code, model], stdin=subprocess.PIPE) as saver:
        while len(list(tmp_path.iterdir())) == 1:
            assert saver.poll() is None
            time.sleep(0.001)
        saver.kill()
    assert GenreModel.load(model).id == GenreModel.load(small_model).id


def test_an_open_index_sees_later_commits(tmp_path):
    reader = store(open_index(tmp_path), [document("a", "x")])
    assert reader.search("x").total == 1
    store(open_index(tmp_path), [document("b", "x")])
    assert reader.search("x").total == 2


def test_a_failed_write_frees_the_lock(tmp_path):
    with pytest.raises(ZeroDivisionError):
        open_index(tmp_path).write((document("a", str(1 / n)) for n in (1, 0)), FACTS)
    assert store(open_index(tmp_path), [document("b", "x")]).search("").total == 1


def test_an_index_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "genre-rerank.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(EngineError, match=r"format 3.*upgrade"):
        open_index(tmp_path).search("x")


def test_scores_do_not_depend_on_workers_or_batches(model, data):
    pages = [entry.load() for entry in read_sources([data / "unlabelled/pages.csv"])]
    expected = model.classify([*pages, Page()])
    assert not any(result.failed for result in expected)
    for workers, batch in (1, 200), (3, 1):
        with Classifier(workers=workers) as classifier:
            assert list(classifier.classify([*pages, Page()], batch)) == expected
