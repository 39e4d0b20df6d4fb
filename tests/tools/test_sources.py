import base64
import csv
import gzip
import http.server
import io
import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import PageError
from genre_rerank_tools import SourceError, read_sources
from genre_rerank_tools.sources.tables import write_table
from genre_rerank_tools.sources.url_patterns import read_patterns

HTML = "<p>héllo wörld, this is the page</p>".encode()
CLEAN = "path,url,genre\np/a.html,https://a.example/,Café\np/b.txt,,NA|x\n"
BOMB = bytes(30_000_000)


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_sources([path]))


def summary(entries):
    return [(e.page.id, e.page.url, e.path, e.genres, e.failed) for e in entries]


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


@pytest.mark.parametrize(
    "later", ["plain", '"quoted"', 'a 27" screen', '"two\nlines"'], ids=lambda text: text[:8]
)
def test_an_unclosed_quote_costs_its_own_row_and_names_its_line(tmp_path, later):
    table = f'Title\nid,text\n1,one\n2,"two\nmore of two\n3,{later}\n4,"four'
    one, two, three, four = read(tmp_path / "a.csv", table)
    assert (one.page.text, three.page.text) == ("one", later.strip('"'))
    assert "quote on line 4" in two.failed and "up to line 5" in two.failed
    assert two.page.id.endswith("a.csv:4") and "quote" in four.failed


@given(
    st.lists(st.text('a,;" \n').map(lambda text: f"a{text}a"), min_size=1), st.sampled_from(",;")
)
def test_a_well_formed_csv_reads_back(tmp_path_factory, texts, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    entries = read(tmp_path_factory.mktemp("csv") / "a.csv", table.getvalue())
    assert [entry.page.text for entry in entries] == texts


@pytest.mark.parametrize(
    ("name", "header", "row"), [("a.csv", "text\n", "{}\n"), ("a.jsonl", "", '{{"text": "{}"}}\n')]
)
def test_a_stray_byte_spoils_no_other_row(tmp_path, name, header, row):
    good = "Crème brûlée à la française"
    content = (header + row.format(good) * 9).encode() + row.format("Price £5").encode("cp1252")
    *others, last = read(tmp_path / name, content)
    assert [entry.page.text for entry in others] == [good] * 9
    assert last.page.text.startswith("Price ") and len(last.page.text) == len("Price £5")


def test_both_levels_of_a_label_and_a_second_name(tmp_path):
    [entry] = read(tmp_path / "a.csv", "text,Genre,Subgenre,Also\na,article,blog,news|guide\n")
    assert (entry.genres, entry.subgenres, entry.also) == (
        ("article",),
        ("blog",),
        ("news", "guide"),
    )


URL = "https://a.example/kettle"


@pytest.mark.parametrize(
    "record",
    [
        {"id": None, "page_content": "Text", "metadata": {"source": URL, "title": "Title"}},
        {
            "lc": 1,
            "id": ["langchain", "schema", "document", "Document"],
            "kwargs": {"page_content": "Text", "metadata": {"source": URL, "title": "Title"}},
        },
        {"id_": URL, "text": "Text", "metadata": {"url": URL, "title": "Title"}},
        {"content": "Text", "meta": {"url": URL, "title": "Title"}},
        {"markdown": "Text", "metadata": {"sourceURL": URL, "title": "Title"}},
        {"rawHtml": "<title>Title</title>Text", "metadata": {"sourceURL": URL}},
    ],
    ids=["LangChain", "LangChain dumps", "LlamaIndex", "Haystack", "Firecrawl", "Firecrawl HTML"],
)
def test_the_records_of_rag_frameworks(tmp_path, record):
    page = read(tmp_path / "a.jsonl", json.dumps(record))[0].load()
    assert (page.id, page.url, page.title, page.text) == (URL, URL, "Title", "Text")


@pytest.mark.parametrize("name", ["a.md", "a.markdown"])
def test_markdown_is_text_even_with_tags_in_it(tmp_path, name):
    (tmp_path / name).write_text("# Title\n<p>A paragraph</p>")
    (tmp_path / "robots.txt").write_text("User-agent: *")
    page, robots = read_sources([tmp_path])
    assert page.load().text.startswith("# Title") and not page.load().has_html
    assert robots.skipped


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


def test_a_piped_table_may_have_a_title_and_a_piped_array_is_named(monkeypatch):
    def piped(text):
        stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO(text.encode())))
        monkeypatch.setattr("sys.stdin", stream)
        return list(read_sources(["-"]))

    assert [entry.page.id for entry in piped("My pages\n\nid;text\n1;a\n2;b")] == ["1", "2"]
    assert "an object a line" in piped('[{"text": "a"}, {"text": "b"}]')[0].failed
    for prose in "Formats\nHTML, title, and more", "[a link](https://a.example/)":
        assert [entry.page.text for entry in piped(prose)] == [prose]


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
    [
        (gzip.compress(BOMB), "20 MB"),
        (gzip.compress(HTML)[:-9], "cut short"),
        (gzip.compress(HTML)[:10] + b"\xff" * 40, "damaged"),
    ],
    ids=["bomb", "cut", "damaged"],
)
def test_bad_gzip_is_refused(tmp_path, content, message):
    with pytest.raises(PageError, match=message):
        read(tmp_path / "a.html.gz", content)[0].load()


def test_fetching():
    class Site(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            sent = base64.b64decode(self.headers["Authorization"].removeprefix("Basic "))
            status = {"/old": 302, "/page": 200}.get(self.path, 404)
            self.send_response(status if sent == b"me:secret@1" else 401)
            for header in ("Location", "/page"), ("Content-Encoding", "gzip"):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(gzip.compress(HTML))

    with http.server.HTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        base = f"http://me:secret%401@127.0.0.1:{site.server_port}"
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
    rules = map(read_patterns(tmp_path / "p").first_for, urls)
    assert [rule and rule.label for rule in rules] == ["recipe", "Q&A", "other", None]


def test_a_pattern_with_no_genre_is_named(tmp_path):
    (tmp_path / "p").write_text("*/a/* a\n*/b/*\n")
    with pytest.raises(SourceError, match="p:2"):
        read_patterns(tmp_path / "p")
