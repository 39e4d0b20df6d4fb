import io
import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from genre_rerank import GenreModel, ModelError, Page
from genre_rerank.model.genre_model import BUNDLED
from genre_rerank_tools import read_sources
from tests.support import DEMO, PRODUCT, THREAD, lesson


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


@pytest.mark.parametrize("strip", [Page.replace, Page.without_html], ids=["html", "text"])
def test_the_bundled_model_knows_the_demo_pages(model, strip):
    entries = list(read_sources([DEMO / "pages.csv"]))
    names = {"thread": "forum", "docs": "documentation"}
    kinds = [entry.path.name.split("-")[0] for entry in entries]
    results = model.classify(strip(entry.load()) for entry in entries)
    assert [result.genre for result in results] == [names.get(kind, kind) for kind in kinds]
    totals = [sum(result.scores[genre] for genre in model.palette.genres) for result in results]
    assert totals == pytest.approx([1] * len(results), abs=1e-4)


def test_the_bundled_model_is_small():
    assert BUNDLED.stat().st_size < 12_000_000


@pytest.mark.parametrize(
    "page",
    [
        Page(),
        Page(html=b""),
        Page(html="<title>App</title><script>start()</script>"),
        Page(url="https://example.org/forum/thread/1", title="A thread"),
    ],
)
def test_too_little_gets_no_genre(model, page):
    [result] = model.classify([page])
    assert (result.genre, result.scores, result.failed) == (None, {}, False)


def test_a_bad_page_costs_no_other(model):
    results = model.classify([Page(html=THREAD), Page(html=b"%PDF-1.4"), Page(html=PRODUCT)])
    assert [(r.genre, r.failed) for r in results] == [
        ("forum", False),
        (None, True),
        ("product", False),
    ]


def test_classifying_keeps_no_tree_alive(model):
    model.classify([page := Page(html=THREAD)])
    assert not page.is_parsed


def test_classifying_loads_no_training_library():
    code = """from genre_rerank import *; import sys
GenreModel.load().classify([Page(html=sys.argv[1])])
print({"sklearn", "scipy"} & {*sys.modules})"""
    assert (
        subprocess.check_output([sys.executable, "-c", code, THREAD], text=True).strip() == "set()"
    )


def test_an_explanation_names_readable_features(model):
    why = model.explain(Page(html=THREAD, url="https://example.org/threads/x.1/"))
    assert next(iter(why.featurizers.values())) > 0
    assert "threads/" in why.features["url"] or "^/threads" in why.features["url"]
    assert not any(name.startswith("key ") for name in why.features["words"])


def test_saving_and_loading_changes_nothing(small_model, tmp_path):
    first = GenreModel.load(small_model)
    first.save(tmp_path / "copy")
    second, pages = GenreModel.load(tmp_path / "copy"), [lesson("shop", 99).page]
    assert (second.id, second.classify(pages)) == (first.id, first.classify(pages))


@pytest.mark.parametrize("keep", [0, 10, 5000])
def test_a_damaged_file_is_named(small_model, tmp_path, keep):
    (tmp_path / "cut").write_bytes(small_model.read_bytes()[:keep])
    with pytest.raises(ModelError, match=r"cut.*damaged"):
        GenreModel.load(tmp_path / "cut")


def test_arrays_that_do_not_fit_together_fail_the_file(small_model, tmp_path):
    np.save(short := io.BytesIO(), np.zeros(1, np.float32))

    def change(name, data):
        return short.getvalue() if len(data) > 2000 and name != "model.json" else data

    with pytest.raises(ModelError, match=r"model .*odd is damaged"):
        GenreModel.load(rewritten(small_model, tmp_path / "odd", change))


def test_a_model_zipped_again_by_another_tool_always_loads(model, tmp_path):
    with zipfile.ZipFile(BUNDLED) as old, zipfile.ZipFile(tmp_path / "again", "w") as new:
        for name in old.namelist():
            member = zipfile.ZipInfo(name)
            member.extra = b"UT\x05\x00\x01\0\0\0\0"  # a timestamp, as `zip` adds
            new.writestr(member, old.read(name))
    assert {GenreModel.load(tmp_path / "again").id for _ in range(20)} == {model.id}


def test_a_newer_format_is_refused(small_model, tmp_path):
    def change(name, data):
        return json.dumps(json.loads(data) | {"format": 3}) if name == "model.json" else data

    with pytest.raises(ModelError, match=r"format 3.*upgrade"):
        GenreModel.load(rewritten(small_model, tmp_path / "new", change))


def test_a_pickle_in_a_model_file_is_never_run(small_model, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    np.save(array := io.BytesIO(), np.array([Trap()]), allow_pickle=True)
    for payload in array.getvalue(), pickle.dumps(Trap()):
        change = lambda name, data, p=payload: p if name.endswith(".npy") else data  # noqa: E731
        with pytest.raises(ModelError):
            GenreModel.load(rewritten(small_model, tmp_path / "trap", change))
    assert not (tmp_path / "ran").exists()
