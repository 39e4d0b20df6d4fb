import gzip
import http.server
import json
import threading

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import PageError
from genre_rerank_tools import SourceError, read_sources
from genre_rerank_tools.sources.tables import write_table
from genre_rerank_tools.sources.url_patterns import UrlPatterns

HTML = "<p>héllo wörld, this is the page</p>".encode()
CLEAN = "path,url,genre\np/a.html,https://a.example/,Café\np/b.txt,,NA|x\n"
BOMB = bytes(30_000_000)


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_sources([path]))


def summary(entries):
    return [(e.page.id, e.page.url, e.path, e.genres, e.failed) for e in entries]


def response(body, *headers, status="200 OK", kind="text/html"):
    head = "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {kind}", *headers, "", ""])
    block = head.encode() + body
    fields = (
        f"WARC-Type: response\r\nWARC-Target-URI: http://a.example/\r\nContent-Length: {len(block)}"
    )
    return f"WARC/1.0\r\n{fields}\r\n\r\n".encode() + block + b"\r\n\r\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("path,url,genre", " Path, URL ,Genre").replace("p/", "p\\"),
        "My labels,,\n\n" + CLEAN.replace("\n", "\r\n,,\r\n"),
        CLEAN.replace("\n", ",\r"),
    ],
)
def test_a_csv_as_people_save_it(tmp_path, saved):
    clean = read(tmp_path / "a.csv", CLEAN)
    assert [entry.genres for entry in clean] == [("Café",), ("NA", "x")]
    assert clean[1].page.id == str(tmp_path / "p/b.txt")
    assert summary(read(tmp_path / "B.CSV", saved)) == summary(clean)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a.html,forum\n", "`path` column"),
        ("path,genre,Genre\n", "two columns"),
        ("path,genre\na.html,forum\0\n", "control character"),
        ("path,url,genre\na.html,http://a/1,2,forum\n", "more cells"),
        ('path,genre\n"a.html,forum\nb.html",shop\n', "quote"),
    ],
)
def test_an_ambiguous_csv_names_the_cause(tmp_path, content, message):
    [entry] = read(tmp_path / "a.csv", content)
    assert message in entry.failed


@given(st.text("=+-@'\",; aé", min_size=1).map(str.strip).filter(bool))
def test_a_written_cell_is_no_formula_and_reads_back(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    write_table(path, ["id", "path"], [[text, "a.html"]])
    assert path.read_text("utf-8-sig").splitlines()[1][1] not in "=+-@"
    assert [entry.page.id for entry in read_sources([path])] == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_go_on_past_a_bad_line(tmp_path, encoding):
    lines = ['{"ID": 0, "Text": "é", "genre": ["a", "b"]}', "", "{oops", "[1]", '{"url": "u"}']
    lines += [json.dumps({"_id": "x", "_source": {"body": "b", "path": "/of/a/url"}})]
    first, *bad, last = read(
        tmp_path / "a.jsonl.gz", gzip.compress("\r\n".join(lines).encode(encoding))
    )
    assert (first.page.id, first.page.text, first.genres) == ("0", "é", ("a", "b"))
    assert [bool(entry.failed) for entry in bad] == [True] * 3 and bad[0].page.id.endswith(":3")
    assert (last.page.id, last.load().text) == ("x", "b")


def test_a_folder_labels_by_subfolder_and_skips_what_is_no_page(tmp_path):
    (tmp_path / "forum/deep").mkdir(parents=True)
    for name, content in {
        "deep/A.HTM.gz": gzip.compress(HTML),
        "b.png": b"",
        "c": HTML,
        ".d": b"",
    }.items():
        (tmp_path / "forum" / name).write_bytes(content)
    image, *pages = read_sources([tmp_path])
    assert image.skipped
    assert [(e.genres, e.load().text[:5]) for e in pages] == [(("forum",), "héllo")] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [(gzip.compress(BOMB), "20 MB"), (gzip.compress(HTML)[:-9], "cut short")],
    ids=["bomb", "cut"],
)
def test_bad_gzip_is_refused(tmp_path, content, message):
    with pytest.raises(PageError, match=message):
        read(tmp_path / "a.html.gz", content)[0].load()


def test_warc_responses(tmp_path):
    packed = gzip.compress(HTML)
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    records = [
        response(HTML),
        response(chunked, "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        response(brotli.compress(HTML), "Content-Encoding: br"),
        response(HTML, status="404 Not Found"),
        response(b"", status="301 Moved"),
        response(b"x", kind="image/png"),
        response(gzip.compress(BOMB), "Content-Encoding: gzip"),
        response(brotli.compress(BOMB, quality=1), "Content-Encoding: br"),
        response(packed[:-12], "Content-Encoding: gzip"),
    ]
    entries = read(tmp_path / "a.warc.gz", b"".join(map(gzip.compress, records)))
    assert [entry.load().html for entry in entries[:3]] == [HTML.decode()] * 3
    assert [entry.skipped for entry in entries[3:6]] == [
        "status 404",
        "status 301",
        "type image/png",
    ]
    assert [entry.failed[-7:] for entry in entries[6:]] == ["f 20 MB", "f 20 MB", "damaged"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_warc_cut_anywhere_in_a_record_says_so(tmp_path, pack):
    record = pack(response(HTML))
    for kept in range(1, len(record) - 4):
        first, *_, last = read(tmp_path / "a.warc", record + record[:kept])
        assert first.load().html == HTML.decode() and last.failed, kept


def test_real_archives(data):
    pages = {
        path.name: [e for e in read_sources([path]) if not e.skipped]
        for path in (data / "warc").iterdir()
    }
    assert not any(entry.failed for entries in pages.values() for entry in entries)
    assert len(pages["iana.warc.gz"]) > 10
    assert "Escopete" in pages["whirlwind.warc.wet.gz"][0].load().text


def test_fetching():
    class Site(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response({"/old": 302, "/page": 200}.get(self.path, 404))
            for header in ("Location", "/page"), ("Content-Encoding", "gzip"):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(gzip.compress(HTML))

    with http.server.HTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.serve_forever).start()
        base = f"http://me:secret@127.0.0.1:{site.server_port}"
        try:
            page, missing = read_sources([f"{base}/old", f"{base}/gone"])
        finally:
            site.shutdown()
    assert page.load().html == HTML.decode() and "secret" not in page.page.id
    assert missing.failed == "status 404"


@pytest.mark.parametrize(
    "text",
    [
        "*/recipes/* recipe\n*?t=* Q&A\n* other",
        "# mine\r\nPattern;Genre\r\n*/Recipes/*;recipe\r\n\r\n*?t=*;Q&A\r\n*;other",
        '"*/recipes/*","recipe"\nQ&A: *?t=*\n* -> other  # the rest',
    ],
)
def test_url_patterns(tmp_path, text):
    (tmp_path / "p").write_text(text)
    urls = "https://a.example/recipes/x?t=1", "https://a.example/?t=1", "https://a.example/xt=1", ""
    assert list(map(UrlPatterns(tmp_path / "p").genres, urls)) == [
        ("recipe",),
        ("Q&A",),
        ("other",),
        (),
    ]


def test_a_pattern_with_no_genre_is_named(tmp_path):
    (tmp_path / "p").write_text("*/a/* a\n*/b/*\n")
    with pytest.raises(SourceError, match="p:2"):
        UrlPatterns(tmp_path / "p")
