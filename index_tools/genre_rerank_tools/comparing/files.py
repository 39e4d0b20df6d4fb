"""Files of queries and of judgements, in TREC's formats or as tables."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.rows import rows_of
from genre_rerank_tools.sources.tables import read_text

_QUERY_ID = ("query_id", "query-id", "query id", "queryid", "qid", "topic_id", "topic")
_QUERY_TEXT = ("query", "query_text", "text", "title")
_PAGE_ID = ("doc_id", "doc-id", "doc id", "docid", "docno", "corpus-id", "id", "page", "url")
_GRADE = ("grade", "relevance", "rel", "rating", "score", "judgement", "judgment")

_TREC_TOPIC = re.compile(r"<num>\s*(?:Number:)?([^<]+).*?<title>\s*(?:Topic:)?([^<]+)", re.S | re.I)
_TREC_JUDGEMENT = re.compile(r"(\S+)\s+Q?[\d.]+\s+(\S.*?)\s+(-?\d+)", re.I)
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,4})(?:[.,]0*)?")


class QueryLine(NamedTuple):
    place: str
    id: str
    text: str
    genre: str


class JudgementLine(NamedTuple):
    query: QueryLine
    """Its text is empty unless the file has a column for it."""
    page: str
    grade: int


def query_lines(path: Path) -> Iterator[QueryLine]:
    text = _text_of(path)
    if topics := _TREC_TOPIC.findall(text):
        yield from (_query(str(path), id, title) for id, title in topics)
    elif _has_header(text, _QUERY_TEXT):
        for place, cells in _rows(text, path, _QUERY_TEXT):
            query = _cell(cells, _QUERY_TEXT, place)
            id = _cell(cells, (*_QUERY_ID, "id", *_QUERY_TEXT), place)
            yield _query(place, id, query, cells.get("genre", ""))
    else:
        yield from (_tab_separated_query(place, line) for place, line in _lines(text, path))


def judgement_lines(path: Path) -> Iterator[JudgementLine]:
    text = _text_of(path)
    if _has_header(text, _GRADE):
        for place, cells in _rows(text, path, _GRADE):
            id = _cell(cells, (*_QUERY_ID, "query"), place)
            query = _query(place, id, cells.get("query", ""), cells.get("genre", ""))
            grade = _grade(_cell(cells, _GRADE, place), place)
            yield JudgementLine(query, _cell(cells, _PAGE_ID, place), grade)
        return
    for place, line in _lines(text, path):
        if not (match := _TREC_JUDGEMENT.fullmatch(line)):
            raise SourceError(
                f"{place}: expected TREC's query id, 0, page id and grade; or give the file a "
                "header, such as: query,id,grade"
            )
        yield JudgementLine(_query(place, match[1], ""), match[2], _grade(match[3], place))


def _tab_separated_query(place: str, line: str) -> QueryLine:
    cells = line.split("\t")
    # Quotes are part of a query's words, unless a spreadsheet has put them round the id too.
    if line.startswith('"'):
        cells = [cell.removeprefix('"').removesuffix('"').replace('""', '"') for cell in cells]
    if not (2 <= len(cells) <= 3 and cells[1].strip()):
        raise SourceError(
            f"{place}: expected an id, a query and perhaps a genre, with tabs between them; "
            "or give the file a header, such as: id,query,genre"
        )
    return _query(place, *cells)


def _query(place: str, id: str, text: str, genre: str = "") -> QueryLine:
    """Spelt alike in every file: a spreadsheet writes the id 7 as 7.0."""
    id, text = (" ".join(unicodedata.normalize("NFC", each).split()) for each in (id, text))
    return QueryLine(place, re.sub(r"^(\d+)[.,]0+$", r"\1", id), text, genre.strip())


def _text_of(path: Path) -> str:
    with path.open("rb") as file:
        return read_text(file, str(path))


def _has_header(text: str, columns: Sequence[str]) -> bool:
    """Whether a line near the top has one of these names as a whole cell."""
    top = "\n".join(text[:10_000].splitlines()[:10]).lower()
    return any(cell.strip("\"' ") in columns for cell in re.split(r"[,;\t|\n]", top))


def _lines(text: str, path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            yield f"{path}:{number}", line.strip()


def _rows(text: str, path: Path, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    for place, cells, problem in rows_of(text, str(path), columns):
        if problem:
            raise SourceError(f"{place}: {problem}")
        yield place, cells


def _cell(cells: Mapping[str, str], names: Sequence[str], place: str) -> str:
    """The value in the first of these columns that the table has."""
    name = next((name for name in names if name in cells), names[0])
    if not cells.get(name):
        raise SourceError(f"{place}: this row has no `{name}`")
    return cells[name]


def _grade(text: str, place: str) -> int:
    if not (match := _WHOLE_NUMBER.fullmatch(text)):
        raise SourceError(f"{place}: a grade is a whole number such as 0, 1 or 2, not {text!r}")
    return int(match[1])
