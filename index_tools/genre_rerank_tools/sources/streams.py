"""Hands an open file or pipe to the reader for its kind."""

import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import cast

from genre_rerank import Page, PageError
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.formats import CRAWLER_FILE, format_of, is_crawler_url
from genre_rerank_tools.sources.json_lines import read_json_lines
from genre_rerank_tools.sources.tables import read_table
from genre_rerank_tools.sources.unpacking import READ_ERRORS, read_page, reason, suffix_of, unpacked

TABLES = {".csv", ".tsv"}
ARCHIVES = {".jsonl", ".ndjson", ".warc", ".wet", ".wacz"}
CONTAINERS = TABLES | ARCHIVES | {".json"}

_OPENINGS = {".warc": r"WARC/", ".wacz": r"PK\x03\x04", ".jsonl": r'(\[\s*)?\{\s*"'}
_OPENING_BYTES = 1000
_CONTENT_COLUMNS = {"path", "text", "html"}
_OTHER_COLUMNS = {"id", "url", "title", "genre", "subgenre", "also", "site"}


def read_stream(stream: BufferedReader, suffix: str, name: str, folder: Path) -> Iterator[Entry]:
    """A source that breaks off costs its own remainder, and no other source."""
    try:
        for entry in _entries(unpacked(stream), suffix, name, folder):
            if is_crawler_url(entry.page.url):
                entry = replace(entry, skipped=entry.skipped or CRAWLER_FILE, failed=None)
            yield entry
    except (SourceError, PageError) as error:
        yield Entry(Page(id=name), failed=str(error).removeprefix(name).lstrip(": "))
    except (*READ_ERRORS, UnicodeError) as error:
        yield Entry(Page(id=name), failed=reason(error))


def _entries(stream: BufferedReader, suffix: str, name: str, folder: Path) -> Iterator[Entry]:
    suffix = suffix or _suffix_by_content(stream.peek(_OPENING_BYTES)[:_OPENING_BYTES])
    if suffix in TABLES:
        yield from read_table(stream, name, folder)
    elif suffix in (".warc", ".wet"):
        from genre_rerank_tools.sources.warc import read_warc

        yield from read_warc(stream)
    elif suffix == ".wacz":
        yield from _read_wacz(stream, name, folder)
    elif suffix in (".jsonl", ".ndjson", ".json"):
        yield from read_json_lines(stream, name, folder)
    else:
        content = read_page(stream)
        yield Entry.of_content(Page(id=name), content, format_of(content, suffix))


def _suffix_by_content(opening: bytes) -> str:
    text = opening.decode(json.detect_encoding(opening), "ignore").lstrip()
    suffixes = (suffix for suffix, start in _OPENINGS.items() if re.match(start, text))
    return next(suffixes, ".csv" if _opens_with_a_header(text) else "")


def _opens_with_a_header(text: str) -> bool:
    """Prose may open with "HTML, CSS and ...", so it takes two known columns, or `path` first.

    Below a title it takes a line of known columns alone.
    """
    first, *others = (_columns(line) for line in re.split(r"[\r\n]+", text)[:3])
    headers = [first, *(line for line in others if set(line) <= _CONTENT_COLUMNS | _OTHER_COLUMNS)]
    return first[0] == "path" or any(
        _CONTENT_COLUMNS.intersection(header) and _OTHER_COLUMNS.intersection(header)
        for header in headers
    )


def _columns(line: str) -> list[str]:
    return [cell.strip(' "') for cell in re.split(r"[,;\t]", line.lower())]


def _read_wacz(stream: BufferedReader, name: str, folder: Path) -> Iterator[Entry]:
    """A zip of WARC files, or of other WACZ files."""
    if not stream.seekable():
        raise SourceError("a zip cannot be read from a pipe; name the file")
    with zipfile.ZipFile(stream) as wacz:
        members = [each for each in wacz.namelist() if suffix_of(Path(each)) in (".warc", ".wacz")]
        if not members:
            raise SourceError("it holds no WARC file")
        for member in members:
            try:
                archive = cast(BufferedReader, wacz.open(member))
            except RuntimeError as error:  # encrypted, or compressed by an unknown method
                raise SourceError(f"cannot unpack {member}") from error
            with archive:
                yield from read_stream(archive, suffix_of(Path(member)), f"{name}:{member}", folder)
