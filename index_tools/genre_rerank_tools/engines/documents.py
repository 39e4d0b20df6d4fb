"""What goes into an index, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from genre_rerank import Page, Palette, Preference, Result

SNIPPET_LENGTH = 200


@dataclass(frozen=True)
class Document:
    id: str
    url: str
    title: str
    text: str
    result: Result
    source_file: str = ""
    """The absolute path of the file that the page was read from, if any."""


class Refusal(NamedTuple):
    id: str
    reason: str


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
    subgenre: str | None = None
    subgenres: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, document: Document, snippet: Snippet, score: float, preference: Preference
    ) -> "Hit":
        result = document.result
        page = Page(id=document.id, url=document.url)  # drops any password that 0.1.0 stored
        factor = float(preference.factor(result.scores))
        return cls(
            id=page.id,
            url=page.url or None,
            title=document.title,
            snippet=snippet.text,
            marks=snippet.marks,
            score=score,
            topical=score / factor,
            factor=factor,
            genre=result.genre,
            genres=result.genres,
            scores=result.scores,
            subgenre=result.subgenre,
            subgenres=result.subgenres,
        )


@dataclass(frozen=True)
class Inferred:
    """The preference that a query's own words asked for."""

    prefer: dict[str, float]
    strength: float
    cue: str
    """The words that asked for it."""

    def __str__(self) -> str:
        genres = " and ".join(self.prefer)
        reason = f', from "{self.cue}"' if self.cue else ""
        return f"Inferred a preference for {genres}{reason} (strength {self.strength:.2f})."


@dataclass(frozen=True)
class Results:
    total: int
    hits: list[Hit]
    facets: dict[str, int] = field(default_factory=dict)
    """Matches by genre, the commonest first, before `only` and `without` are applied."""
    subgenre_facets: dict[str, dict[str, int]] = field(default_factory=dict)
    """The same within each family: `{"article": {"blog": 3}}`."""
    topic: str = ""
    """The words that were searched for: the query without its `genre:` terms."""
    preference: Preference = field(default_factory=Preference)
    """As it was applied, with the query's `genre:` terms and whatever was inferred."""
    inferred: Inferred | None = None

    @classmethod
    def of(
        cls, total: int, hits: list[Hit], counts: Mapping[str, int], palette: Palette
    ) -> "Results":
        """`counts` has the matches of each genre and subgenre."""

        def commonest_first(names: tuple[str, ...]) -> dict[str, int]:
            found = sorted(name for name in names if counts.get(name))
            return {name: counts[name] for name in sorted(found, key=lambda name: -counts[name])}

        facets = commonest_first(palette.genres)
        within = {genre: commonest_first(palette.subgenres(genre)) for genre in facets}
        return cls(total, hits, facets, {genre: each for genre, each in within.items() if each})
