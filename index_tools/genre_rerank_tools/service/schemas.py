"""The bodies of requests and replies, which make up the OpenAPI description."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from genre_rerank import Preference
from genre_rerank_tools import Hit

MAX_ITEMS = 1000


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt key must not pass silently


class PageIn(Strict):
    """`url` is evidence about the page. It is never fetched."""

    html: str | None = None
    text: str | None = None
    url: str | None = None
    title: str | None = None
    id: str | int | None = None


class Batch(Strict):
    pages: list[PageIn] = Field(max_length=MAX_ITEMS)


class Classification(BaseModel):
    id: str | None
    url: str | None
    genre: str | None
    genres: list[str]
    scores: dict[str, float]
    error: str | None = None


class Classifications(BaseModel):
    model: str
    results: list[Classification]


class Wish(Strict):
    prefer: dict[str, float] | list[str] = []
    avoid: list[str] = []
    only: list[str] = []
    without: list[str] = []
    strength: float = Preference().strength

    def preference(self) -> Preference:
        prefer = Preference.weights(self.prefer) if isinstance(self.prefer, list) else self.prefer
        return Preference(prefer, self.avoid, self.only, self.without, strength=self.strength)


class SearchQuery(Wish):
    prefer: list[str] = Field([], description="GENRE or GENRE=WEIGHT")
    q: str = ""
    size: int = 10
    page: int = 1


class Found(BaseModel):
    total: int
    hits: list[Hit]
    facets: dict[str, int]


class Rewriting(Wish):
    body: dict[str, Any]


class Reranking(Wish):
    hits: list[dict[str, Any]] = Field(max_length=MAX_ITEMS)


class Reranked(BaseModel):
    hits: list[dict[str, Any]]


class Genres(BaseModel):
    genres: dict[str, str]
    multilabel: bool
