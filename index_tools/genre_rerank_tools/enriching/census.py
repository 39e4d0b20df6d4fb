"""One reading of every document: which page it belongs to, and whether its score still holds.

The chunks of a page may lie anywhere in an index. Records are sorted into pages in a temporary
database, so that memory stays flat.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import tenacity

from genre_rerank import MAX_CHUNKS, Page, notes_in, page_digest
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.engines.server.scrolling import Interrupted, scroll
from genre_rerank_tools.enriching.counts import Status
from genre_rerank_tools.enriching.hazards import Versions, field_is_taken
from genre_rerank_tools.enriching.pinning import edited_name
from genre_rerank_tools.enriching.survey import Survey

MAX_READINGS = 6
# A URL that more documents share than a page has chunks is a placeholder, and joins none of them.
_SORT_INTO_PAGES = """
    CREATE TABLE pages AS
    SELECT
        CASE WHEN page_key IS NULL OR count(*) OVER page > ?
        THEN rowid ELSE min(rowid) OVER page END AS number, *
    FROM records WINDOW page AS (PARTITION BY index_name, coalesce(page_key, rowid))
    ORDER BY number
"""


class Record(NamedTuple):
    index_name: str
    """The concrete index, not the alias or data stream."""
    id: str
    routing: str | None
    page_key: str | None
    digest: str
    """Of the document's content as it is now. One that was never scored needs none."""
    model: str | None
    inputs: str | None
    """The digest of the content that its score was computed from."""
    failed: bool

    @property
    def name(self) -> str:
        """Safe to print: a crawler's id is often a URL, which may hold a password."""
        return Page(id=self.id).id


Chunks: TypeAlias = list[Record]
"""The documents of one page."""


class Census:
    def __init__(self, survey: Survey, part: tuple[int, int] = (1, 1)) -> None:
        """`part` is I and N: it keeps one page in N. The counts are of the whole index."""
        self._survey, self._part = survey, part
        # The sweep reads it from its own thread.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute(f"CREATE TABLE records ({', '.join(Record._fields)})")
        with survey.needing("scroll"):
            self._read()
        self._database.execute(_SORT_INTO_PAGES, [MAX_CHUNKS])

    def close(self) -> None:
        self._database.close()

    def pages(self, index: str | None = None) -> Iterator[Chunks]:
        """Those of one concrete index or of all, in the order in which they are stored."""
        query = "SELECT * FROM pages WHERE index_name = coalesce(?, index_name)"
        rows = self._database.execute(query, [index])
        for _, chunks in groupby(rows, key=itemgetter(0)):
            yield [Record._make(row[1:]) for row in chunks]

    @tenacity.retry(
        retry=tenacity.retry_if_exception_type(Interrupted),
        wait=tenacity.wait_exponential(0.5),
        stop=tenacity.stop_after_attempt(MAX_READINGS),
        reraise=True,
    )
    def _read(self) -> None:
        self.counts, self.versions = Status(), Versions()
        self._database.execute("DELETE FROM records")
        survey = self._survey
        body = {
            "size": 2 * survey.batch,
            "_source": [*survey.fields.all_paths(), survey.field],
            "version": True,
            "seq_no_primary_term": True,
        }
        records = map(self._record, scroll(survey.connection, survey.index.index, body))
        insert = f"INSERT INTO records VALUES ({', '.join('?' * len(Record._fields))})"
        self._database.executemany(insert, (each for each in records if self._is_in_part(each)))

    def _record(self, hit: Json) -> Record:
        source = hit.get("_source", {})
        content = self._survey.fields.content(source)
        stored = self._stored(hit["_index"], source)
        is_edited = stored and edited_name(stored, self._survey.palette)
        self.counts.add(stored)
        self.versions.add(hit)
        return Record(
            index_name=hit["_index"],
            id=hit["_id"],
            routing=hit.get("_routing"),
            page_key=content.page_key and ascii(content.page_key),  # it may be ill-formed
            digest=content.digest if stored else "",
            model=stored.get("model"),
            inputs=None if is_edited else stored.get("inputs"),
            failed=bool(stored.get("failed")),
        )

    def _stored(self, index: str, source: Json) -> Json:
        """Raises if the owner has an unmapped field of the same name."""
        field = self._survey.field
        stored = source.get(field)
        if isinstance(stored, dict) and "model" in stored and "format" in stored:
            return stored
        # A derived source shows each mapped object, even in a document that never had it.
        if stored is None or stored in ({}, {"scores": {}}):
            return {}
        if isinstance(stored, dict) and notes_in(self._survey.mappings.get(index, {}), field):
            return stored
        raise field_is_taken(index, field)

    def _is_in_part(self, record: Record) -> bool:
        part, parts = self._part
        return zlib.crc32((record.page_key or record.id).encode()) % parts == part % parts


def is_current(page: Chunks, model_id: str) -> bool:
    """Whether every chunk has the result that this model gives for the page as it is now."""
    digest = page_digest([chunk.digest for chunk in page])
    return all(
        chunk.model == model_id and not chunk.failed and _vouches_for(chunk.inputs or "", digest)
        for chunk in page
    )


def _vouches_for(inputs: str, digest: str) -> bool:
    """A score from HTML that was then dropped is better than one from the text that is left."""
    return digest in (inputs, inputs.partition("-")[0])
