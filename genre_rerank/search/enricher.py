"""The indexing hook: adds genre scores to documents on their way into an index."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.search.fields import Fields
from genre_rerank.search.stored import FIELD, checked_field, to_mapping, to_stored


class Enricher:
    """`url`, `title`, `text` and `html` name your fields; the usual names are found unaided."""

    def __init__(
        self,
        model: GenreModel | None = None,
        *,
        url: str | None = None,
        title: str | None = None,
        text: str | None = None,
        html: str | None = None,
        field: str = FIELD,
    ) -> None:
        self.model = model or GenreModel.load()
        self.fields = Fields(url, title, text, html)
        self.field = checked_field(field)

    def __call__(self, documents: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
        """Lazily yield a copy of every document, in order, with its genre field."""
        for document in documents:
            yield {**document, self.field: self.stored(self.classify(document))}

    def classify(self, document: Mapping[str, Any]) -> Result:
        return self.model.classify([self.fields.page(document)])[0]

    def stored(self, result: Result) -> dict[str, Any]:
        """A result as the value of the genre field."""
        return to_stored(result, self.model.palette, self.model.id)

    def mapping(self, current: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The body for `put_mapping`.

        A server replaces `_meta` whole, so pass the index's `current` mapping if it has one.
        """
        return to_mapping(self.model.palette, self.field, current or {})
