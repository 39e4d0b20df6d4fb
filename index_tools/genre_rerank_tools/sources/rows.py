"""The rows of a CSV, as people and spreadsheets really save it."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from genre_rerank import MAX_PAGE_BYTES
from genre_rerank_tools.errors import SourceError

_SEPARATORS = ",;\t|"
_LINE = re.compile(r".*\n|.+")
_ONE_LINE_COLUMNS = ("id", "path", "url", "genre", "subgenre", "site")


class Row(NamedTuple):
    place: str
    """The file and the line."""
    cells: dict[str, str]
    """By their columns' lower-case names."""
    problem: str | None = None
    """Why the row cannot be read. It then has no cells."""


def rows_of(text: str, name: str, columns: Sequence[str]) -> Iterator[Row]:
    """The header is the first line that has any of `columns`. A title may stand above it."""
    csv.field_size_limit(MAX_PAGE_BYTES)
    lines = _LINE.findall(text.replace("\r\n", "\n").replace("\r", "\n"))
    for number, line in enumerate(lines[:50], 1):
        headers = {separator: _header(line, separator) for separator in _SEPARATORS}
        if fitting := [each for each in headers if set(columns) & set(headers[each])]:
            separator = max(fitting, key=lambda each: len(headers[each]))
            header = headers[separator]
            if twice := next((each for each in header if each and header.count(each) > 1), None):
                raise SourceError(f"{name} has two columns named {twice!r}")
            return _Table(name, lines, separator, header).rows(below=number)
    raise SourceError(f"{name} needs a header with a `{columns[0]}` column")


@dataclass(frozen=True)
class _Table:
    name: str
    lines: list[str]
    separator: str
    header: list[str]

    def rows(self, below: int) -> Iterator[Row]:
        start = below
        while start < len(self.lines):
            try:
                cells, end = self._cells_at(start, strict=False)
                if end > start + 1:  # a stray quote harms nothing unless it runs over lines
                    self._cells_at(start, strict=True)
            except csv.Error:
                end = self._next_full_row(start + 1)
                yield self._unclosed_quote(start, end)
            else:
                if any(cells) and _names(cells) != self.header:
                    yield self._row(cells, start, end)
            start = end

    def _cells_at(self, start: int, strict: bool) -> tuple[list[str], int]:
        """The cells of the row that begins at this line, and where the next row begins."""
        rest = (self.lines[number] for number in range(start, len(self.lines)))
        # A quote that is open on the last line runs into a blank one, and so is noticed.
        lines = chain(rest, ["\n"])
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        return [cell.strip() for cell in next(reader)], start + reader.line_num

    def _next_full_row(self, start: int) -> int:
        """Lines with too few cells are more of the broken value."""
        for number in range(start, len(self.lines)):
            if self.lines[number].count(self.separator) >= len(self.header) - 1:
                return number
        return len(self.lines)

    def _row(self, cells: list[str], start: int, end: int) -> Row:
        named = dict(zip(self.header, cells, strict=False))
        if any("\n" in named.get(column, "") for column in _ONE_LINE_COLUMNS):
            return self._unclosed_quote(start, end)
        if any(cells[len(self.header) :]):
            return Row(f"{self.name}:{end}", {}, "more cells than the header; quote the values")
        return Row(f"{self.name}:{end}", named)

    def _unclosed_quote(self, start: int, end: int) -> Row:
        problem = f"a quote on line {start + 1} is not closed, or one inside it is not doubled"
        extent = f"; left out up to line {end}" if end > start + 1 else ""
        return Row(f"{self.name}:{start + 1}", {}, problem + extent)


def _header(line: str, separator: str) -> list[str]:
    return _names(next(csv.reader([line[:10_000]], delimiter=separator), []))


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().strip("\ufeff\"'").lower() for cell in cells]
