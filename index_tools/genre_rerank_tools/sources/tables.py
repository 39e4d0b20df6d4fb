"""A CSV that lists pages, as people and spreadsheets really save it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

from genre_rerank import MAX_PAGE_BYTES, Page
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry

MAX_TABLE_BYTES = 500_000_000
_CONTENT_COLUMNS = {"path", "text", "html"}
_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"'*[\s=+\-@]")


def read_text(stream: IO[bytes], name: str) -> str:
    """A small file that a person wrote, in whatever encoding their editor chose."""
    from trafilatura.utils import decode_file

    content = stream.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise SourceError(f"{name} is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB")
    return decode_file(content, MAX_TABLE_BYTES).removeprefix("\ufeff").rstrip("\x1a")


def read_table(stream: IO[bytes], name: str, folder: Path) -> Iterator[Entry]:
    # Held as UTF-8: a StringIO would take four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(read_text(stream, name).encode()), "utf-8")
    separator, header, above = _header(lines, name)
    csv.field_size_limit(MAX_PAGE_BYTES)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in rows:
            place = f"{name}:{above + rows.line_num}"
            cells = [_unguarded(cell.strip()) for cell in row]
            record = dict(zip(header, cells, strict=False))
            if not any(cells) or _names(cells) == header:
                continue
            if any(cells[len(header) :]):
                yield Entry(Page(id=place), failed="more cells than the header; quote the values")
            elif any("\n" in record.get(key, "") for key in ("path", "url", "genre", "site")):
                yield Entry(Page(id=place), failed="a value runs over lines; is a quote unclosed?")
            else:
                yield Entry.of_record(record, folder, place)
    except csv.Error as error:
        raise SourceError(f"{name}:{above + rows.line_num}: {error}") from error


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A CSV that a spreadsheet opens as UTF-8, with no cell taken for a formula."""
    with path.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
        guarded = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header, *guarded])


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _header(lines: Iterator[str], name: str) -> tuple[str, list[str], int]:
    """The separator, the column names, and the header's line number. A title may be above it."""
    for number, line in enumerate(islice(lines, 50), 1):
        splits = {
            separator: _names(next(csv.reader([line[:10_000]], delimiter=separator), []))
            for separator in _SEPARATORS
        }
        fitting = [separator for separator in splits if _CONTENT_COLUMNS & set(splits[separator])]
        if fitting:
            separator = max(fitting, key=lambda each: len(splits[each]))
            names = splits[separator]
            if twice := next((each for each in names if each and names.count(each) > 1), None):
                raise SourceError(f"{name} has two columns named {twice!r}")
            return separator, names, number
    raise SourceError(f"{name} needs a header with a `path` column, such as: path,url,genre")


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().strip("\ufeff\"'").lower() for cell in cells]
