"""Reads the documents of a page afresh, just before they are updated."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import chain, groupby, islice
from typing import NamedTuple

from genre_rerank import Content
from genre_rerank_tools.engines.server.connection import Json, ServerError
from genre_rerank_tools.engines.server.scrolling import prefetched
from genre_rerank_tools.enriching.census import Chunks, Record
from genre_rerank_tools.enriching.numbers import altered_number
from genre_rerank_tools.enriching.survey import Survey


class Fetched(NamedTuple):
    record: Record
    page: Chunks
    seq_no: int | None = None
    """None if the document has been deleted."""
    primary_term: int | None = None
    content: Content = Content()
    stored: Json | None = None
    """Its genre field."""
    altered: Decimal | None = None
    """A number in it that an update would alter."""


class Fetcher:
    def __init__(self, survey: Survey, batch: int) -> None:
        self._survey, self._batch = survey, batch
        self._connection = replace(survey.connection, parse_float=Decimal)

    def __call__(self, pages: Iterable[Chunks]) -> Iterator[list[Fetched]]:
        fetched = chain.from_iterable(prefetched(self._batches(pages)))
        for _, chunks in groupby(fetched, key=lambda document: id(document.page)):
            yield list(chunks)

    def _batches(self, pages: Iterable[Chunks]) -> Iterator[list[Fetched]]:
        wanted = ((record, page) for page in pages for record in page)
        while batch := list(islice(wanted, self._batch)):
            body = {"docs": [address_of(record) for record, _ in batch]}
            replies = self._connection.patiently(partial(self._get, body))
            yield [self._read(*each, reply) for each, reply in zip(batch, replies, strict=True)]

    def _get(self, body: Json) -> list[Json]:
        replies: list[Json] = self._connection.request("POST", "_mget", body=body)["docs"]
        for error in (reply["error"] for reply in replies if "error" in reply):
            if error.get("type") == "security_exception":
                raise ServerError(403, error)
            if error.get("type") != "index_not_found_exception":
                raise ServerError(503, error)  # its shard is on the move, or starting
        return replies

    def _read(self, record: Record, page: Chunks, reply: Json) -> Fetched:
        if not reply.get("found"):
            return Fetched(record, page)
        source = reply["_source"]
        stored = source.pop(self._survey.field, None)
        return Fetched(
            record,
            page,
            seq_no=reply["_seq_no"],
            primary_term=reply["_primary_term"],
            content=self._survey.fields.content(source),
            stored=stored,
            altered=altered_number(source, self._survey.mappings[record.index_name]),
        )


def address_of(record: Record) -> Json:
    address = {"_index": record.index_name, "_id": record.id}
    return address if record.routing is None else address | {"routing": record.routing}
