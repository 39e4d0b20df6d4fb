"""Queries, each with the grades of the pages that were judged for it."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from genre_rerank_tools.comparing.files import QueryLine, judgement_lines, query_lines
from genre_rerank_tools.errors import SourceError


@dataclass(frozen=True)
class JudgedQuery:
    text: str
    genres: tuple[str, ...]
    """Those that its searcher prefers, where that is known."""
    grades: Mapping[str, int]
    """By a page's id or URL. Any other page counts as not relevant."""


def read_judged(judgements: Path, queries: Path | None = None) -> list[JudgedQuery]:
    """The queries that have a relevant page. With no `queries`, the judgements must spell them."""
    lines = list(judgement_lines(judgements))
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for query, page, grade in lines:
        if grades[query.id].setdefault(page, grade) != grade:
            raise SourceError(f"{query.place}: {page} already has another grade for this query")
    if not (queries or all(line.query.text for line in lines)):
        raise SourceError(f"{judgements} has only the ids of its queries; give them with --queries")

    known = _by_id(query_lines(queries) if queries else (line.query for line in lines))
    answered = {id for id in grades if max(grades[id].values()) > 0}
    if not answered:
        raise SourceError(f"{judgements} has no relevant page")
    if not answered & known.keys():
        raise SourceError(f"{queries} has none of the judged queries, such as {min(answered)!r}")
    _note_left_out([id for id in grades if id not in known], f"are judged but not in {queries}")
    _note_left_out([id for id in known if id not in answered], "have no relevant page")
    return [
        JudgedQuery(query.text, _genres(query.genre), grades[id])
        for id, query in known.items()
        if id in answered
    ]


def _by_id(lines: Iterable[QueryLine]) -> dict[str, QueryLine]:
    queries: dict[str, QueryLine] = {}
    for line in lines:
        first = queries.setdefault(line.id, line)
        if (first.text, first.genre.casefold()) != (line.text, line.genre.casefold()):
            raise SourceError(
                f"{line.place}: the query {line.id!r} has other words or another genre at "
                f"{first.place}; give each its own `query_id`"
            )
    return queries


def _genres(cell: str) -> tuple[str, ...]:
    return tuple(genre.strip() for genre in cell.split("|") if genre.strip())


def _note_left_out(ids: list[str], reason: str) -> None:
    if ids:
        note = f"left out queries that {reason}: {len(ids):,}, such as {ids[0]!r}"
        warnings.warn(note, stacklevel=3)
