"""From the names of sources to their entries."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import cast

from genre_rerank import Page
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.folders import walk, why_no_page
from genre_rerank_tools.sources.streams import ARCHIVES, CONTAINERS, TABLES, read_stream
from genre_rerank_tools.sources.unpacking import reason, suffix_of

# These may lead to a regular file, but to another one in each process.
_DESCRIPTOR = re.compile(r"/dev/stdin$|/dev/fd/|/proc/self/fd/")


def read_sources(sources: Iterable[str | os.PathLike[str]]) -> Iterator[Entry]:
    """Every page of every source, in order. What cannot be read comes as a failed entry."""
    for source in (os.fspath(each) for each in sources):
        if re.match(r"\s*https?://", source, re.I):
            from genre_rerank_tools.sources.web import fetch

            yield fetch(source)
        elif source == "-":
            yield from _read_pipe(cast(BufferedReader, sys.stdin.buffer), "", "-")
        elif not (path := absolute(source)).exists():
            yield Entry(Page(id=source), failed="no such file or folder")
        else:
            yield from _read_folder(path) if path.is_dir() else _read_file(path)


def count_entries(sources: Iterable[str]) -> int | None:
    """How many entries to expect, if that can be known without reading any page."""
    total = 0
    for path in map(Path, sources):
        files = list(walk(path)) if path.is_dir() else [path]
        if not path.exists() or any(suffix_of(file) in CONTAINERS - TABLES for file in files):
            return None
        is_table = path.is_file() and suffix_of(path) in TABLES
        total += sum(1 for _ in _read_file(path)) if is_table else len(files)
    return total


def absolute(name: str | os.PathLike[str]) -> Path:
    """Unlike `Path.resolve`, this keeps links as they are named."""
    return Path(os.path.abspath(name))  # noqa: PTH100


def name_of(path: Path) -> str:
    """Text that an index can store, and that differs for names that differ in a non-UTF-8 byte."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _read_folder(folder: Path) -> Iterator[Entry]:
    for path in walk(folder):
        name, subfolders = name_of(path), path.relative_to(folder).parts[:-1]
        if not path.is_file():
            yield Entry(Page(id=name), failed="not a readable file or folder", source_file=name)
        elif suffix_of(path) not in ARCHIVES and (skipped := why_no_page(path)):
            yield Entry(Page(id=name), skipped=skipped, source_file=name)
        else:
            for entry in _read_file(path):
                yield replace(entry, genres=entry.genres or subfolders[:1])


def _read_file(path: Path) -> Iterator[Entry]:
    name, suffix = name_of(path), suffix_of(path)
    is_pipe = not path.is_file() or _DESCRIPTOR.match(name)
    if not is_pipe and suffix not in CONTAINERS:
        yield Entry(Page(id=name), path, source_file=name, raw_id=str(path))
        return
    try:
        with path.open("rb") as file:
            if is_pipe:
                yield from _read_pipe(file, suffix, name)
            else:
                entries = read_stream(file, suffix, name, path.parent)
                yield from (replace(entry, source_file=name) for entry in entries)
    except OSError as error:
        yield Entry(Page(id=name), failed=reason(error), source_file=name)


def _read_pipe(pipe: BufferedReader, suffix: str, name: str) -> Iterator[Entry]:
    place = re.compile(rf"{re.escape(name)}(:\d+)?")
    for entry in read_stream(pipe, suffix, name, Path.cwd()):
        yield replace(entry, anonymous=bool(place.fullmatch(entry.page.id)))
