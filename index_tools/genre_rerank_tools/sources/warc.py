"""WARC and WET archives."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser, StatusAndHeadersParserException

from genre_rerank import Page, PageError
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.responses import entry_of, not_a_page
from genre_rerank_tools.sources.unpacking import read_page

_CUT_SHORT = "the archive is cut short or damaged"


class _Loud:
    """warcio takes gzip's EOFError for the end of the archive, so raise something else."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.tell = stream, lambda: 0

    def read(self, size: int = -1) -> bytes:
        try:
            return self._stream.read1(size)  # type: ignore[attr-defined,no-any-return]
        except EOFError:
            raise SourceError(_CUT_SHORT) from None


def read_warc(stream: IO[bytes], name: str) -> Iterator[Entry]:
    """`stream` is already unpacked."""
    try:
        for record in WARCIterator(_Loud(stream), no_record_parse=True):
            if not record.rec_headers.get_header("Content-Length", "").isdigit():
                raise SourceError(_CUT_SHORT)
            entry = _entry(record)
            while record.raw_stream.read(1 << 20):
                pass
            if record.raw_stream.limit:  # bytes that the record promised and the file lacks
                raise SourceError(_CUT_SHORT)
            if entry:
                yield entry
    except (SourceError, ArchiveLoadFailed) as error:
        raise SourceError(f"{name}: {_CUT_SHORT}") from error


def _entry(record: Any) -> Entry | None:
    url = record.rec_headers.get_header("WARC-Target-URI") or ""
    if record.rec_type == "revisit":
        return Entry(Page(url=url), skipped="a revisit with no content")
    if record.rec_type not in ("response", "resource", "conversion") or url[:4].lower() != "http":
        return None  # requests, metadata and the crawler's own logs
    headers = record.rec_headers
    try:
        if record.rec_type == "response":
            headers = StatusAndHeadersParser([], verify=False).parse(record.raw_stream)
            if headers.get_statuscode() not in ("200", "203"):
                return Entry(Page(url=url), skipped=f"status {headers.get_statuscode()}")
        content_type = headers.get_header("Content-Type", "")
        if reason := not_a_page(content_type):
            return Entry(Page(url=url), skipped=reason)
        body = read_page(record.raw_stream)
    except PageError as error:
        return Entry(Page(url=url), failed=str(error))
    except (EOFError, StatusAndHeadersParserException):
        return Entry(Page(url=url), skipped="an empty response")
    if "chunked" in headers.get_header("Transfer-Encoding", "").lower():
        body = ChunkedDataReader(BytesIO(body)).read()
    return entry_of(url, body, content_type, headers.get_header("Content-Encoding", ""))
