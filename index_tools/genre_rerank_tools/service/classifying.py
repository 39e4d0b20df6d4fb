"""From the pages of a request to the results of its reply, in worker processes."""

from typing import Any

import msgspec
from pydantic import BaseModel, ConfigDict, ValidationError

from genre_rerank import GenreModel, GenreRerankError, Page, PageError, Result
from genre_rerank_tools import Classifier
from genre_rerank_tools.interface.replies import classification
from genre_rerank_tools.service.problems import summary
from genre_rerank_tools.workers.pool import BATCH


class PageIn(BaseModel):
    """`url` is evidence about the page. It is never fetched."""

    model_config = ConfigDict(extra="forbid")

    html: str | None = None
    text: str | None = None
    url: str | None = None
    title: str | None = None
    id: str | int | None = None


def classify_all(classifier: Classifier, pages: list[Any]) -> list[dict[str, Any]]:
    """Each page is its JSON, decoded or not."""
    batch = min(BATCH, len(pages) // len(classifier) + 1)
    return [
        _failure(page, outcome) if isinstance(outcome, GenreRerankError) else outcome
        for page, outcome in classifier.map(_classify, pages, batch)
    ]


def _classify(model: GenreModel, given: list[Any]) -> list[dict[str, Any]]:
    pages = [_page(each) for each in given]
    return list(map(classification, pages, model.classify(pages)))


def _page(given: Any) -> Page:
    try:
        page = PageIn.model_validate(_decoded(given))
    except ValidationError as error:
        raise PageError(summary(error.errors())) from None
    return Page(html=page.html, text=page.text, url=page.url, title=page.title, id=_text(page.id))


def _failure(given: Any, error: GenreRerankError) -> dict[str, Any]:
    """The result keeps the page's id and URL, if they can be read."""
    try:
        record = _decoded(given)
        page = Page(id=_text(record.get("id")), url=_text(record.get("url")))
    except (msgspec.DecodeError, UnicodeError, AttributeError):
        page = Page()
    return classification(page, Result.of_error(error))


def _decoded(given: Any) -> Any:
    return msgspec.json.decode(given) if isinstance(given, msgspec.Raw) else given


def _text(name: object) -> str | None:
    return str(name) if isinstance(name, str | int) else None
