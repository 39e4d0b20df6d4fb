"""Tells the kinds of source apart, and streams their entries."""

import json
import mimetypes
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import cast

from genre_rerank import Page, PageError
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry, with_content
from genre_rerank_tools.sources.json_lines import read_json_lines
from genre_rerank_tools.sources.tables import read_table
from genre_rerank_tools.sources.unpacking import READ_ERRORS, read_page, reason, suffix_of, unpacked

_TABLES = {".csv", ".tsv"}
_ARCHIVES = {".jsonl", ".ndjson", ".warc", ".wet"}
_PAGE_TYPES = {None, "text/html", "text/plain", "text/markdown", "application/xhtml+xml"}
_TYPES = mimetypes.MimeTypes().types_map[True] | {".woff": "font/woff", ".woff2": "font/woff2"}


def read_sources(sources: Iterable[str | os.PathLike[str]]) -> Iterator[Entry]:
    """Every page of every source, in order. What cannot be read comes as a failed entry."""
    for source in (os.fspath(each) for each in sources):
        if re.match(r"https?://", source, re.I):
            from genre_rerank_tools.sources.web import fetch

            yield fetch(source)
        elif source == "-":
            yield from _guarded(_read_standard_input(), "-")
        elif not (path := Path(os.path.abspath(source))).exists():  # noqa: PTH100 - keeps links
            yield Entry(Page(id=source), failed="no such file or folder")
        else:
            yield from _read_folder(path) if path.is_dir() else _read_file(path)


def count_entries(sources: Iterable[str]) -> int | None:
    """How many entries to expect, if that can be known without reading any page."""
    total = 0
    for path in map(Path, sources):
        files = list(_walk(path)) if path.is_dir() else [path]
        if not path.exists() or any(suffix_of(file) in _ARCHIVES | {".json"} for file in files):
            return None
        is_table = path.is_file() and suffix_of(path) in _TABLES
        total += sum(1 for _ in _read_file(path)) if is_table else len(files)
    return total


def _read_folder(folder: Path) -> Iterator[Entry]:
    for path in _walk(folder):
        suffix, (*subfolders, _) = suffix_of(path), path.relative_to(folder).parts
        if not path.is_file():
            yield Entry(Page(id=str(path)), failed="not a readable file or folder")
        elif suffix in _ARCHIVES or _TYPES.get(suffix) in _PAGE_TYPES:
            for entry in _read_file(path):
                yield replace(entry, genres=entry.genres or tuple(subfolders[:1]))
        else:
            yield Entry(Page(id=str(path)), skipped=f"a {suffix} file in a folder")


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Files in name order. Links are followed, but not in a circle; hidden files are no pages."""
    if (real := folder.resolve()) in above:
        return
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError:
        yield folder
        return
    for name in names:
        if not name.startswith(".") and name not in ("__MACOSX", "Thumbs.db", "desktop.ini"):
            path = folder / name
            yield from _walk(path, above | {real}) if path.is_dir() else [path]


def _read_file(path: Path) -> Iterator[Entry]:
    if suffix_of(path) in _TABLES | _ARCHIVES | {".json"} or not path.is_file():
        return _guarded(_read_container(path), str(path))
    return iter([Entry(Page(id=str(path)), path)])


def _read_container(path: Path) -> Iterator[Entry]:
    with path.open("rb") as file:
        yield from _read_stream(unpacked(file), suffix_of(path), str(path), path.parent)


def _read_standard_input() -> Iterator[Entry]:
    yield from _read_stream(unpacked(cast(BufferedReader, sys.stdin.buffer)), "", "-", Path.cwd())


def _read_stream(stream: BufferedReader, suffix: str, name: str, folder: Path) -> Iterator[Entry]:
    suffix = suffix or _suffix_by_content(stream.peek(200)[:200])
    if suffix in _TABLES:
        yield from read_table(stream, name, folder)
    elif suffix in (".warc", ".wet"):
        from genre_rerank_tools.sources.warc import read_warc

        yield from read_warc(stream, name)
    elif suffix in (".jsonl", ".ndjson", ".json"):
        yield from read_json_lines(stream, name, folder)
    else:
        yield Entry(with_content(Page(id=name), read_page(stream), suffix))


def _suffix_by_content(opening: bytes) -> str:
    text = opening.decode(json.detect_encoding(opening), "ignore").lstrip()
    openings = {".warc": r"WARC/", ".jsonl": r'\{\s*"', ".csv": r'(?i)"?path"?[,;\t\r\n]'}
    return next((suffix for suffix, start in openings.items() if re.match(start, text)), "")


def _guarded(entries: Iterator[Entry], name: str) -> Iterator[Entry]:
    """A source that breaks off costs its own remainder, and no other source."""
    try:
        yield from entries
    except (SourceError, PageError) as error:
        yield Entry(Page(id=name), failed=str(error).removeprefix(name).lstrip(": "))
    except (*READ_ERRORS, UnicodeError) as error:
        yield Entry(Page(id=name), failed=reason(error))
