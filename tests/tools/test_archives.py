import gzip
import random
import zipfile
import zlib

import brotli
import pytest

from genre_rerank import PageError
from genre_rerank_tools import read_sources
from genre_rerank_tools.sources.unpacking import zstd
from tests.support import need_module
from tests.tools.archives import http, pdf, record, response

HTML = "<p>héllo wörld, this is the page</p>".encode()
BOMB = bytes(30_000_000)
PAPER = pdf("On kettles", "Limescale slows the boil-\ning of water.", "We thank the kettle.")


def read(path, *parts):
    path.write_bytes(b"".join(parts))
    return list(read_sources([path]))


def texts(entries):
    return [entry.failed or entry.skipped or entry.load().html.encode() for entry in entries]


def test_warc_responses(tmp_path):
    packed = gzip.compress(HTML)
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    too_large = "larger than the limit of 20 MB"
    damaged = "its compressed body is cut short or damaged"
    interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
    members = gzip.compress(HTML[:9]) + gzip.compress(HTML[9:])
    frames = zstd.compress(HTML[:9]) + zstd.compress(HTML[9:])
    expected = {
        response(HTML): HTML,
        response(chunked, "Transfer-Encoding: chunked", "Content-Encoding: gzip"): HTML,
        response(brotli.compress(HTML), "Content-Encoding: br"): HTML,
        response(frames, "Content-Encoding: zstd"): HTML,
        response(members + b"\r\n", "Content-Encoding: gzip"): HTML,
        response(zlib.compress(HTML), "Content-Encoding: deflate"): HTML,
        response(zlib.compress(HTML, wbits=-15), "Content-Encoding: deflate"): HTML,
        response(HTML, "Content-Encoding: deflate"): HTML,
        record(interim + http(HTML)): HTML,
        record(interim): "an empty response",
        response(HTML, status="404 Not Found"): "status 404",
        response(b"", status="301 Moved"): "status 301",
        response(b"x", kind="image/png"): "type image/png",
        response(gzip.compress(BOMB, 1), "Content-Encoding: gzip"): too_large,
        response(brotli.compress(BOMB, quality=1), "Content-Encoding: br"): too_large,
        response(zstd.compress(BOMB), "Content-Encoding: zstd"): too_large,
        response(packed[:-12], "Content-Encoding: gzip"): damaged,
        response(frames[:-3], "Content-Encoding: zstd"): damaged,
    }
    entries = read(tmp_path / "a.warc.gz", *map(gzip.compress, expected))
    assert texts(entries) == list(expected.values())


@pytest.mark.parametrize(
    ("text", "charset", "codec"),
    [
        ("The lid costs £12.", "windows-1252", "cp1252"),
        ("“as new”", '"ISO-8859-1"', "cp1252"),
        ("やかん", "iso-2022-jp", "iso2022_jp"),
    ],
)
def test_the_header_settles_the_charset(tmp_path, text, charset, codec):
    body = f'<meta charset="koi8-r"><p>{text}'.encode(codec)
    [entry] = read(tmp_path / "a.warc", response(body, kind=f"text/html; charset={charset}"))
    assert entry.load().text == text


@pytest.mark.parametrize("kind", ["text/html", "text/html; charset=utf-8"])
def test_a_body_cut_inside_a_character_loses_that_character(tmp_path, kind):
    body = "<p>やかんは毎月きれいに洗ってください".encode()[:-1]
    [entry] = read(tmp_path / "a.warc", response(body, kind=kind))
    assert entry.load().text == "やかんは毎月きれいに洗ってくださ\ufffd"


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [("gzip", gzip.compress), ("zstd", zstd.compress), ("br", lambda b: brotli.compress(b, 0, 1))],
)
def test_a_body_that_the_crawler_truncated_is_read_as_far_as_it_goes(tmp_path, encoding, pack):
    html = b"<p>" + random.Random(0).randbytes(300_000).hex().encode()
    packed = pack(html)
    chunk = b"%x\r\n%b" % (len(packed), packed[:200_000])
    block = http(chunk, f"Content-Encoding: {encoding}", "Transfer-Encoding: chunked")
    plain = http(packed[:200_000], f"Content-Encoding: {encoding}")
    records = (record(each, "WARC-Truncated: length") for each in (plain, block))
    for kept in texts(read(tmp_path / "a.warc", *records)):
        assert len(kept) > 100_000 and html.startswith(kept)


def segments(block, url="http://a.example/"):
    total = f"WARC-Segment-Total-Length: {len(block)}"
    return [
        record(block[:20], "WARC-Segment-Number: 1", url=url),
        record(block[20:-9], "WARC-Segment-Number: 2", url=url, kind="continuation"),
        record(block[-9:], "WARC-Segment-Number: 3", total, url=url, kind="continuation"),
    ]


def test_segments_are_joined_even_if_others_come_between(tmp_path):
    pairs = zip(segments(http(HTML)), segments(http(b"<p>b" * 9), "http://b.example/"), strict=True)
    entries = read(tmp_path / "a.warc", *(part for pair in pairs for part in pair))
    assert texts(entries) == [HTML, b"<p>b" * 9]


def test_a_missing_segment_is_named(tmp_path):
    *start, end = segments(http(HTML))
    with pytest.warns(UserWarning, match="http://a.example/ lacks a segment"):
        assert texts(read(tmp_path / "a.warc", *start)) == [HTML[:-9]]
    with pytest.warns(UserWarning, match="lacks a segment"):
        read(tmp_path / "a.warc", record(http(HTML), "WARC-Segment-Number: 1"), end)
    assert "another file" in read(tmp_path / "b.warc", end)[0].skipped


@pytest.mark.parametrize(
    ("path", "is_page"),
    [
        ("robots.txt", False),
        ("robots.txt?1", False),
        ("ads.txt", False),
        ("sitemap-2.xml", False),
        (".well-known/security.txt", False),
        ("wiki/Robots.txt", True),
        ("sitemap.html", True),
    ],
)
def test_files_for_crawlers_are_skipped(tmp_path, path, is_page):
    [entry] = read(tmp_path / "a.warc", response(HTML, url=f"https://a.example/{path}"))
    assert entry.skipped == (None if is_page else "a file for crawlers")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd.compress])
def test_a_warc_cut_anywhere_in_a_record_says_so(tmp_path, pack):
    whole = pack(response(HTML))
    for kept in range(1, len(whole) - 4):
        first, *_, last = read(tmp_path / "a.warc", whole, whole[:kept])
        assert first.load().html == HTML.decode() and last.failed, kept


@pytest.mark.parametrize("pack_dictionary", [bytes, zstd.compress])
def test_a_warc_with_a_zstd_dictionary(tmp_path, pack_dictionary):
    records = [response(HTML, url=f"http://a.example/{number}") for number in range(200)]
    dictionary = zstd.train_dict(records, 2000)
    stored = pack_dictionary(dictionary.dict_content)
    opening = b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored
    frames = (zstd.compress(each, zstd_dict=dictionary) for each in records)
    assert texts(read(tmp_path / "a.warc.zst", opening, *frames)) == [HTML] * 200


def test_a_wacz_goes_on_past_a_damaged_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.wacz", "w") as wacz:
        wacz.writestr("archive/1.warc.gz", gzip.compress(response(HTML))[:40])
        wacz.writestr("archive/2.warc.gz", gzip.compress(response(HTML)))
        wacz.writestr("pages/pages.jsonl", "{}")
    damaged, page = read_sources([tmp_path])
    assert damaged.failed and damaged.page.id.endswith("a.wacz:archive/1.warc.gz")
    assert texts([page]) == [HTML]
    assert (
        "cut short" in read(tmp_path / "b.wacz", (tmp_path / "a.wacz").read_bytes()[:99])[0].failed
    )


def test_real_archives(data):
    pages = {
        path.name: [e for e in read_sources([path]) if not e.skipped]
        for path in (data / "warc").iterdir()
    }
    assert not any(entry.failed for entries in pages.values() for entry in entries)
    assert len(pages["iana.warc.gz"]) > 10
    assert "Escopete" in pages["whirlwind.warc.wet.gz"][0].load().text


def test_pdfs_in_folders_and_archives_are_read_as_text(tmp_path):
    need_module("pypdfium2")
    (tmp_path / "a.PDF").write_bytes(PAPER)
    (tmp_path / "b").write_bytes(PAPER)
    download = response(PAPER, kind="application/octet-stream", url="http://a.example/x.pdf?1")
    served = response(PAPER, kind="application/pdf; charset=utf-8")
    (tmp_path / "c.warc").write_bytes(download + served)
    pages = [entry.load() for entry in read_sources([tmp_path])]
    text = "Limescale slows the boiling of water.\nWe thank the kettle."
    assert [(page.title, page.text) for page in pages] == [("On kettles", text)] * 4


def test_a_damaged_pdf_is_named(tmp_path):
    need_module("pypdfium2")
    with pytest.raises(PageError, match="cannot read the PDF"):
        read(tmp_path / "a.pdf", PAPER[:60])[0].load()


def test_without_the_extra_pdfs_are_skipped_with_advice(tmp_path, monkeypatch):
    monkeypatch.setattr("genre_rerank_tools.extras.find_spec", lambda name: None)
    (tmp_path / "a.pdf").write_bytes(PAPER)
    (tmp_path / "b.warc").write_bytes(response(PAPER, kind="application/pdf"))
    assert ["[pdf]" in entry.skipped for entry in read_sources([tmp_path])] == [True, True]
