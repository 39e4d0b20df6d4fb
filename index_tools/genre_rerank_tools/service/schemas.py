"""The bodies of requests and replies, which make up the OpenAPI description."""

from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    SkipValidation,
    model_validator,
)

from genre_rerank_tools import Hit
from genre_rerank_tools.engines.documents import Inferred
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


class PreferenceQuery(Strict, PreferenceOptions):
    infer: bool = Field(False, description="Prefer the genres that the query's words ask for.")


class SearchQuery(PreferenceQuery):
    q: str = ""
    size: int = 10
    page: int = 1
    collapse: bool = Field(False, description="Keep the best hit of each URL.")


class Found(BaseModel):
    total: int
    hits: list[Hit]
    facets: dict[str, int]
    subgenre_facets: dict[str, dict[str, int]]
    topic: str
    preference: dict[str, Any]
    inferred: Inferred | None


class StoredPage(BaseModel):
    id: str
    url: str | None
    title: str
    text: str


class PreferenceBody(PreferenceQuery):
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
    q: str = Field("", description="The searcher's words, which `infer` reads.")

    @model_validator(mode="after")
    def _infer_needs_words(self) -> Self:
        if self.infer and "q" not in self.model_fields_set:
            raise ValueError("`infer` needs the searcher's words in `q`")
        return self


class Reranked(BaseModel):
    hits: list[dict[str, Any]]
    inferred: Inferred | None


class Genres(BaseModel):
    genres: dict[str, str]
    families: dict[str, dict[str, str]]
    aliases: dict[str, list[str]]
    multilabel: bool


class Readiness(BaseModel):
    ready: bool
    workers: str
    index: str
