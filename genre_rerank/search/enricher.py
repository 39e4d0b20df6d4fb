"""The indexing hook: adds genre scores to documents on their way into an index."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from genre_rerank.errors import GenreRerankError
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.search.chunks import MAX_CHUNKS, classify_chunks, group_chunks
from genre_rerank.search.content import Content, page_digest
from genre_rerank.search.fields import Fields
from genre_rerank.search.missing_fields import check_fields, no_content_error
from genre_rerank.search.stored import FIELD, checked_field, notes_in, to_mapping, to_stored

BATCH = 64
REMEMBERED_PAGES = 10_000

Batch: TypeAlias = list[tuple[dict[str, Any], Content]]
Scored: TypeAlias = tuple[Result, str]
"""A page's result, and the digest of what it was computed from."""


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
        self._fields_are_checked = False

    def __call__(self, documents: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
        """Lazily yield a copy of every document, in order, with its genre field.

        Documents with one URL are chunks of one page, and all get that page's result.
        """
        recent: OrderedDict[str, Scored] = OrderedDict()
        for batch in self._batches(documents):
            if not self._fields_are_checked:
                check_fields(self.fields, [document for document, _ in batch])
                self._fields_are_checked = True
            scored = self._score([content for _, content in batch])
            for number, (document, content) in enumerate(batch):
                result, inputs = _shared(content.page_key, scored[number], recent)
                yield document | {self.field: self.stored(self._blamed(result, document), inputs)}

    def classify(self, document: Mapping[str, Any]) -> Result:
        return self.model.classify([self.fields.page(document)])[0]

    def stored(self, result: Result, inputs: str | None = None) -> dict[str, Any]:
        """A result as the value of the genre field."""
        return to_stored(result, self.model.palette, self.model.id, inputs)

    def mapping(self, current: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The body for `put_mapping`, or the `mappings` of a template.

        A server replaces `_meta` whole, so pass the index's `current` mapping if it has one.
        """
        current = current or {}
        fields = notes_in(current, self.field).get("fields", {}) | self.fields.named
        return to_mapping(self.model.palette, self.field, current, fields=fields)

    def _batches(self, documents: Iterable[Mapping[str, Any]]) -> Iterator[Batch]:
        """A list is taken whole, as its chunks may be anywhere. A stream is cut between pages."""
        is_stream = not isinstance(documents, Sequence)
        batch: Batch = []
        last_key = None
        for document in documents:
            if not hasattr(document, "keys"):
                kind = type(document).__name__
                raise GenreRerankError(
                    f"an Enricher takes a list or stream of dicts, not of {kind}"
                )
            content = self.fields.content(document)
            key = content.page_key
            continues_a_page = key is not None and key == last_key
            if is_stream and len(batch) >= (MAX_CHUNKS if continues_a_page else BATCH):
                yield batch
                batch = []
            batch.append((dict(document), content))
            last_key = key
        if batch:
            yield batch

    def _score(self, contents: list[Content]) -> dict[int, Scored]:
        results = classify_chunks(self.model, contents)
        scored: dict[int, Scored] = {}
        for page in group_chunks(content.page_key for content in contents):
            inputs = page_digest([contents[number].digest for number in page])
            scored |= {number: (results[number], inputs) for number in page}
        return scored

    def _blamed(self, result: Result, document: dict[str, Any]) -> Result:
        """Where there was nothing to read, the error names the field that is missing."""
        if result.genres or self.fields.has_content(document):
            return result
        return replace(result, error=no_content_error(self.fields))


def _shared(page_key: str | None, scored: Scored, recent: OrderedDict[str, Scored]) -> Scored:
    """A chunk that comes late in a stream gets the result that its page already has."""
    if page_key is None:
        return scored
    if scored[0].genres:
        recent.setdefault(page_key, scored)
    if len(recent) > REMEMBERED_PAGES:
        recent.popitem(last=False)
    return recent.get(page_key, scored)
