"""The bodies of requests and replies, which make up the OpenAPI description."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, SkipValidation

from genre_rerank_tools import Hit
from genre_rerank_tools.interface.options import PreferenceOptions
from genre_rerank_tools.service.classifying import PageIn

MAX_ITEMS = 1000


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt key must not pass silently


class Batch(Strict):
    # Each page is validated by itself, so that a mistyped one fails no other.
    pages: list[SkipValidation[PageIn]] = Field(max_length=MAX_ITEMS)


class Classification(BaseModel):
    id: str | None
    url: str | None
    genre: str | None
    subgenre: str | None
    genres: list[str]
    subgenres: list[str]
    scores: dict[str, float]
    error: str | None = None


class Classifications(BaseModel):
    model: str
    results: list[Classification]


class SearchQuery(Strict, PreferenceOptions):
    q: str = ""
    size: int = 10
    page: int = 1


class Found(BaseModel):
    total: int
    hits: list[Hit]
    facets: dict[str, int]


class PreferenceBody(Strict, PreferenceOptions):
    """JSON can also give `prefer` as weights by genre."""

    prefer: dict[str, float] | list[str] | None = None  # type: ignore[assignment]

    def _weights(self) -> dict[str, float]:
        return self.prefer if isinstance(self.prefer, dict) else super()._weights()


class Rewriting(PreferenceBody):
    body: dict[str, Any]


class _Scores(BaseModel):
    score: FiniteFloat | None = None
    engine_score: FiniteFloat | None = Field(None, alias="_score")


def _with_usable_score(hit: dict[str, Any]) -> dict[str, Any]:
    _Scores.model_validate(hit)
    return hit


class Reranking(PreferenceBody):
    hits: list[Annotated[dict[str, Any], AfterValidator(_with_usable_score)]] = Field(
        max_length=MAX_ITEMS
    )


class Reranked(BaseModel):
    hits: list[dict[str, Any]]


class Genres(BaseModel):
    genres: dict[str, str]
    families: dict[str, dict[str, str]]
    aliases: dict[str, list[str]]
    multilabel: bool


class Readiness(BaseModel):
    ready: bool
    workers: str
    index: str
