import io
import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import Page, Result
from genre_rerank_tools import (
    Classifier,
    Document,
    SourceError,
    index_pages,
    open_index,
    remove_pages,
)
from genre_rerank_tools.indexing.ids import canonical_url
from tests.support import THREAD, cli, need_module, refusal, write_json_lines
from tests.tools.archives import pdf, response

SPELLINGS = [
    "https://a.example/x",
    "HTTPS://A.Example/x",
    "https://a.example:443/x",
    "https://a.example/x#top",
    "https://a.example/y/../x?",
    " https://a.example/x ",
    "https://me:secret@a.example/x",
]


@pytest.fixture(scope="module")
def classifier():
    with Classifier(workers=1) as classifier:
        yield classifier


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def index(tmp_path):
    return open_index(tmp_path / "index")


@pytest.fixture
def add(classifier):
    return lambda *arguments, **options: index_pages(*arguments, classifier=classifier, **options)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pages/deep").mkdir(parents=True)
    for name in "kept", "deep/gone":
        (tmp_path / f"pages/{name}.txt").write_text(name)
    return tmp_path / "pages"


def texts(index):
    return sorted(page.text for page in index.pages())


def test_pages_and_sources_go_in_and_are_accounted_for(index, add, folder):
    (folder / "a.png").touch()
    parsed = Page(html=THREAD, url="https://a.example/t/1")
    assert parsed.text
    reports = []
    summary = add(index, [parsed, folder, "missing"], report=reports.append)
    assert (summary.done, summary.unjudged, summary.skipped.total()) == (3, 2, 1)
    assert summary.failed == [("missing", "failed", "no such file or folder")]
    assert len(reports) == 5
    assert [hit.genre for hit in index.search("charger").hits] == ["forum"]


def test_different_pages_under_one_id_are_named(index, add):
    pages = [Page(id="1", url=f"https://{site}.example/", text=site) for site in "aab"]
    pages += [Page(id="2", text=text) for text in ("first", "second")]
    summary = add(index, pages)
    assert (summary.done, summary.skipped.total()) == (2, 1)
    assert [(page.id, page.reason.split()[-1]) for page in summary.failed] == [
        ("1", "https://b.example/"),
        ("2", "second"),
    ]
    assert texts(index) == ["a", "first"]


def test_a_later_version_of_a_url_replaces_the_earlier_and_says_so(index, add):
    summary = add(index, [Page(url="https://a.example/", text=text) for text in ("old", "new")])
    assert (summary.done, summary.replaced) == (1, ["https://a.example/"])
    assert texts(index) == ["new"]


def test_chunks_and_sections_that_say_what_they_are_stay_apart(index, add, tmp_path):
    records = [
        *(
            {"page_content": text, "metadata": {"source": "https://a.example/", "start_index": at}}
            for at, text in enumerate("ab")
        ),
        *({"page_content": text, "metadata": {"source": "rows.csv"}} for text in "cd"),
        *(
            {"id": f"https://b.example/#{t}", "url": f"https://b.example/#{t}", "text": t}
            for t in "ef"
        ),
    ]
    add(index, write_json_lines(tmp_path / "a.jsonl", records))
    assert texts(index) == list("abcdef")


@pytest.mark.parametrize(
    "chunk",
    [
        lambda url, text: {"page_content": text, "metadata": {"source": url, "page": 1}},
        lambda url, text: {"content": text, "meta": {"url": url}},
        lambda url, text: {"text": text, "url": url, "chunk_index": "in a table"},
    ],
)
def test_chunks_with_no_id_or_position_are_kept_and_go_with_their_page(index, add, tmp_path, chunk):
    urls = ["https://A.example/", "https://b.example/"] * 2
    source = write_json_lines(tmp_path / "a.jsonl", map(chunk, urls, "abcd"))
    assert [add(index, source).done for _ in range(2)] == [4, 4]
    assert texts(index) == list("abcd")
    assert remove_pages(index, "https://b.example/#chunk-9").failed
    assert len(remove_pages(index, "https://a.example").removed) == 2
    assert texts(index) == ["b", "d"]


def test_piped_batches_are_all_kept_and_never_doubled(index, add, monkeypatch):
    for piped in '{"text": "a"}', '{"text": "b"}', "c", "<p>d", "title,text\nT,e", "c":
        stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped.encode())))
        monkeypatch.setattr(sys, "stdin", stream)
        add(index, "-")
    add(index, [Page(text="f"), Page(text="g")])
    assert texts(index) == list("abcdefg")


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/fd")
@pytest.mark.parametrize("content", ['{{"text": "HTML, {}"}}', "HTML, {}"])
def test_a_descriptor_is_a_pipe_even_if_it_leads_to_a_file(index, add, tmp_path, content):
    for word in "CSS", "XML":
        (tmp_path / "batch").write_text(content.format(word))
        with (tmp_path / "batch").open() as file:
            add(index, f"/dev/fd/{file.fileno()}")
    assert texts(index) == ["HTML, CSS", "HTML, XML"]


def test_one_url_however_spelt_is_one_page_even_if_stored_as_spelt(
    target, add, classifier, tmp_path
):
    index = open_index(target)
    index.write((Document(url, url, "", "old", Result()) for url in SPELLINGS), classifier.model)
    records = [{"url": url, "text": "new"} for url in reversed(SPELLINGS)]
    summary = add(index, write_json_lines(tmp_path / "a.jsonl", records))
    assert (summary.done, summary.failed) == (1, [])
    assert [page_id for page_id, _ in index.source_files()] == ["https://a.example/x"]
    assert texts(index) == ["new"] and "secret" not in repr(index.search(""))


def test_urls_of_different_pages_stay_different():
    ends = ["/", "/x", "/X", "/x/", "/x?a=1", "/x?a=2", ":8443/x", "/#/a", "/#/b", "/#!a", ":x/"]
    urls = [f"https://a.example{end}" for end in ends]
    assert list(map(canonical_url, urls)) == urls


@given(st.text("aZé./:@#?%!2F []", max_size=20))
def test_a_canonical_url_is_its_own(rest):
    once = canonical_url(f"https://a.example/{rest}")
    assert canonical_url(once) == once


def test_credentials_are_neither_stored_nor_printed(tmp_path):
    url = "https://me:secret@a.example/"
    records = [{"url": url, "text": "a"}, {"id": f"{url}b", "text": "b"}, {"url": f"{url}c"}]
    source = write_json_lines(tmp_path / "a.jsonl", records)
    printed = [
        cli("index", source, code=1),
        cli("classify", source, "--json", code=1),
        cli("search", "", "--json"),
    ]
    assert all("a.example" in done.stdout + done.stderr for done in printed)
    assert not any("secret" in done.stdout + done.stderr for done in printed)


def test_removing_by_id_url_or_path(target, add, folder, monkeypatch):
    index = open_index(target)
    add(index, [folder, Page(url=SPELLINGS[0], text="x"), Page(id="7", text="y")])
    monkeypatch.chdir(folder)
    summary = remove_pages(index, ["7", SPELLINGS[3], "deep/gone.txt", "8"])
    assert summary.removed == ["7", SPELLINGS[0], str(folder / "deep/gone.txt")]
    assert [page.id for page in summary.failed] == ["8"]
    assert texts(index) == ["kept"]


def test_syncing_removes_what_left_the_folder_and_nothing_else(target, add, folder, tmp_path):
    index = open_index(target)
    (folder / "a.warc").write_bytes(response(b"archived"))
    write_json_lines(folder / "b.jsonl", [{"id": name, "text": name} for name in ("row", "cut")])
    (folder / "listed.csv").write_text("id,text\nlisted,listed\n")
    (tmp_path / "pages-2").mkdir()
    (neighbour := tmp_path / "pages-2/a.txt").write_text("neighbour")
    lookalike = Page(id=str(folder / "never-a-file"), text="lookalike")
    add(index, [folder, folder / "listed.csv", neighbour, lookalike])
    for file in folder / "a.warc", folder / "deep/gone.txt", neighbour:
        file.unlink()
    write_json_lines(folder / "b.jsonl", [{"id": "row", "text": "row"}])
    assert add(index, folder).removed == []
    removed = add(index, folder, sync=True).removed
    assert set(removed) == {"http://a.example/", "cut", str(folder / "deep/gone.txt")}
    assert texts(index) == ["kept", "listed", "lookalike", "neighbour", "row"]


def test_syncing_removes_nothing_that_it_could_not_read(index, add, folder, tmp_path):
    (folder / "deep").rename(tmp_path / "disk")
    (folder / "deep").symlink_to(tmp_path / "disk")
    (folder / "a.warc").write_bytes(response(b"archived"))
    write_json_lines(folder / "b.jsonl", [{"id": "row", "text": "row"}])
    add(index, folder)
    (tmp_path / "disk").rename(tmp_path / "unmounted")
    (folder / "a.warc").write_bytes(response(b"archived")[:-9])
    (folder / "b.jsonl").write_text('{"id": "row", "te')
    (folder / "kept.txt").write_bytes(b"\x1f\x8b damaged")
    summary = add(index, folder, sync=True)
    assert (len(summary.failed), summary.removed) == (4, [])
    assert texts(index) == ["archived", "deep/gone", "kept", "row"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_file_names_in_a_legacy_encoding(index, add, tmp_path):
    (folder := tmp_path / os.fsdecode(b"\xe9t\xe9")).mkdir()
    files = [folder / os.fsdecode(name) for name in (b"\xe8.txt", b"\xe9.txt", b"\xea.txt")]
    for file, text in zip(files, "abc", strict=True):
        file.write_text(text)
    assert add(index, folder).done == 3
    files[0].unlink()
    add(index, folder, sync=True)
    remove_pages(index, str(files[1]))
    assert texts(index) == ["c"]


def test_syncing_refuses_an_empty_folder_or_none(index, add, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(SourceError, match="is empty"):
        add(index, tmp_path / "empty", sync=True)
    with pytest.raises(SourceError, match="needs a folder"):
        add(index, tmp_path / "missing", sync=True)


def test_the_command_syncs_and_removes(folder):
    cli("index", folder)
    (folder / "deep/gone.txt").unlink()
    assert f"removed: {folder / 'deep/gone.txt'}" in cli("index", folder, "--sync").stderr
    assert "either" in refusal("index", folder, "--remove", "7")
    done = cli("index", "--remove", folder / "kept.txt", "--remove", "7", code=1)
    assert "1 page removed, 1 failed" in done.stderr
    assert json.loads(cli("search", "", "--json").stdout)["total"] == 0


def test_a_pdf_is_read_by_the_workers_and_found(index, add, tmp_path):
    need_module("pypdfium2")
    paper = response(pdf("On kettles", "Limescale slows boiling."), kind="application/pdf")
    damaged = response(b"%PDF-1.4", kind="application/pdf", url="http://b.example/")
    (tmp_path / "a.warc").write_bytes(damaged + paper)
    assert [page.id for page in add(index, tmp_path / "a.warc").failed] == ["http://b.example/"]
    assert [hit.title for hit in index.search("limescale").hits] == ["On kettles"]
