"""The records of a WARC or WET archive."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any, cast

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser, StatusAndHeadersParserException

from genre_rerank import Page, PageError
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.responses import Response
from genre_rerank_tools.sources.segments import Record, joined
from genre_rerank_tools.sources.unpacking import read_page

_CUT_SHORT = "the archive is cut short or damaged"


class _Loud:
    """warcio takes gzip's EOFError for the end of the archive, so raise something else."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def tell(self) -> int:
        """warcio asks, though a pipe cannot say and nothing here needs it."""
        return 0

    def read(self, size: int = -1) -> bytes:
        try:
            return self._stream.read1(size)  # type: ignore[attr-defined,no-any-return]
        except EOFError:
            raise SourceError(_CUT_SHORT) from None


class _Block:
    """A record's content. Reading it fails if the archive holds less than the record promised."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        return self._checked(self._stream.read(size))

    def readline(self) -> bytes:
        return self._checked(self._stream.readline())

    def _checked(self, chunk: bytes) -> bytes:
        if not chunk and self._stream.limit:
            raise SourceError(_CUT_SHORT)
        return chunk


def read_warc(stream: IO[bytes]) -> Iterator[Entry]:
    """`stream` is already unpacked."""
    return filter(None, map(_entry, joined(_records(stream))))


def _records(stream: IO[bytes]) -> Iterator[Record]:
    try:
        for record in WARCIterator(_Loud(stream), no_record_parse=True):
            if not record.rec_headers.get_header("Content-Length", "").isdigit():
                raise SourceError(_CUT_SHORT)
            block = _Block(record.raw_stream)
            yield Record(record.rec_headers, cast(IO[bytes], block))
            while block.read(1 << 20):
                pass
    except ArchiveLoadFailed as error:
        raise SourceError(_CUT_SHORT) from error


def _entry(record: Record) -> Entry | None:
    page = Page(url=record.url)
    if record.type == "revisit":
        return Entry(page, skipped="a revisit with no content")
    if record.type == "continuation":
        return Entry(page, skipped="the rest of a record that began in another file")
    is_content = record.type in ("response", "resource", "conversion")
    if not (is_content and record.url.lower().startswith("http")):
        return None  # requests, metadata and the crawler's own logs
    try:
        return _page_entry(record)
    except PageError as error:
        return Entry(page, failed=str(error))
    except (EOFError, StatusAndHeadersParserException):
        return Entry(page, skipped="an empty response")


def _page_entry(record: Record) -> Entry:
    page, headers = Page(url=record.url), record.headers
    if record.type == "response":
        headers = _final_http_headers(record.block)
        if headers.get_statuscode() not in ("200", "203"):
            return Entry(page, skipped=f"status {headers.get_statuscode()}")
    content_type, encoding = headers.get("Content-Type", ""), headers.get("Content-Encoding", "")
    response = Response(record.url, content_type, encoding)
    if reason := response.why_no_page():
        return Entry(page, skipped=reason)
    body = read_page(record.block)
    if "chunked" in headers.get("Transfer-Encoding", "").lower():
        body = ChunkedDataReader(BytesIO(body)).read()
    if record.lacks_segments:
        warnings.warn(f"{page.url} lacks a segment", stacklevel=1)
    truncated = record.lacks_segments or "WARC-Truncated" in record.headers
    return response.entry(body, truncated=truncated)


def _final_http_headers(block: IO[bytes]) -> Any:
    """Interim responses, such as 100 Continue and 103 Early Hints, may come first."""
    parser = StatusAndHeadersParser([], verify=False)
    headers = parser.parse(block)
    while headers.get_statuscode().startswith("1"):
        headers = parser.parse(block)
    return headers
