"""Reads and writes CSV files, such as a list of pages."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from genre_rerank import Page, decode
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.records import RecordReader
from genre_rerank_tools.sources.rows import Row, rows_of
from genre_rerank_tools.sources.unpacking import read_just_past

MAX_TABLE_BYTES = 500_000_000
_FORMULA = re.compile(r"'*[\s=+\-@]")


def read_text(stream: IO[bytes], name: str) -> str:
    """A small file that a person wrote, in whatever encoding their editor chose."""
    content = read_just_past(stream, MAX_TABLE_BYTES)
    if len(content) > MAX_TABLE_BYTES:
        raise SourceError(f"{name} is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB")
    return decode(content).rstrip("\x1a")


def read_rows(stream: IO[bytes], name: str, columns: Sequence[str]) -> Iterator[Row]:
    """The rows of a table that has at least one of `columns`."""
    for row in rows_of(read_text(stream, name), name, columns):
        yield row._replace(cells={column: _unguarded(cell) for column, cell in row.cells.items()})


def read_table(stream: IO[bytes], name: str, folder: Path) -> Iterator[Entry]:
    reader = RecordReader(folder)
    for place, cells, problem in read_rows(stream, name, ("path", "text", "html")):
        if problem:
            yield Entry(Page(id=place), failed=problem)
        else:
            yield reader.entry(cells, place)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A CSV that a spreadsheet opens as UTF-8, with no cell taken for a formula."""
    with path.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
        guarded = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header, *guarded])


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
