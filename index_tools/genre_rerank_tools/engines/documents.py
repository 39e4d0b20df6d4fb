"""What goes into an index, and what comes out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from genre_rerank import Preference, Result

SNIPPET_LENGTH = 200


@dataclass(frozen=True)
class Document:
    id: str
    url: str
    title: str
    text: str
    result: Result


class Snippet(NamedTuple):
    text: str
    marks: list[tuple[int, int]]

    @classmethod
    def of(cls, pieces: list[str]) -> "Snippet":
        """From pieces of text of which every second one is a match."""
        text, marks = "", []
        for number, piece in enumerate(pieces):
            if number % 2:
                marks.append((len(text), len(text) + len(piece)))
            text += piece.replace("\n", " ")
        return cls(text, marks)


@dataclass(frozen=True)
class Hit:
    id: str
    url: str | None
    title: str
    snippet: str
    """Plain text, never markup."""
    marks: list[tuple[int, int]]
    """Where the query's words are in the snippet, in characters."""
    score: float
    topical: float
    factor: float
    """`score` is `topical` times `factor`."""
    genre: str | None
    genres: tuple[str, ...]
    scores: dict[str, float]

    @classmethod
    def of(cls, page: Document, snippet: Snippet, score: float, wish: Preference) -> "Hit":
        result = page.result
        factor = float(wish.factor(result.scores))
        return cls(
            id=page.id,
            url=page.url or None,
            title=page.title,
            snippet=snippet.text,
            marks=snippet.marks,
            score=score,
            topical=score / factor,
            factor=factor,
            genre=result.genre,
            genres=result.genres,
            scores=result.scores,
        )


@dataclass(frozen=True)
class Results:
    total: int
    hits: list[Hit]
    facets: dict[str, int] = field(default_factory=dict)
    """Matches by genre, the commonest first, before `only` and `without` are applied."""
