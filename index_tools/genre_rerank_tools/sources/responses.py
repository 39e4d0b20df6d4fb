"""An HTTP response, live or archived, as a page."""

import zlib
from dataclasses import dataclass, replace
from io import BytesIO

import brotli
from w3lib.encoding import html_to_unicode, http_content_type_encoding

from genre_rerank import MAX_PAGE_BYTES, Page, PageError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.formats import format_of
from genre_rerank_tools.sources.pdf import why_pdfs_are_unread
from genre_rerank_tools.sources.unpacking import GZIP_MAGIC, ZSTD_MAGIC, within_limit, zstd

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/x-markdown": ".md",
    "application/pdf": ".pdf",
    "application/x-pdf": ".pdf",
    "": "",
}


@dataclass(frozen=True)
class Response:
    """All but the body, which is worth reading only if it is a page."""

    url: str
    content_type: str
    content_encoding: str

    def why_no_page(self) -> str | None:
        if self._media_type not in _SUFFIXES:
            return f"type {self._media_type}"
        return why_pdfs_are_unread() if _SUFFIXES[self._media_type] == ".pdf" else None

    def entry(self, body: bytes, *, truncated: bool = False) -> Entry:
        """`truncated` says that a crawler chose to keep only the start of the body."""
        page = Page(url=self.url)
        try:
            content, whole = _decompressed(body, self.content_encoding.strip().lower())
            within_limit(content)
        except PageError as error:
            return Entry(page, failed=str(error))
        if not (whole or (truncated and content)):
            return Entry(page, failed="its compressed body is cut short or damaged")
        format = format_of(content, _SUFFIXES[self._media_type])
        declared = format != "pdf" and http_content_type_encoding(self.content_type)
        decoded = html_to_unicode(self.content_type, content)[1] if declared else content
        return replace(Entry.of_content(page, decoded, format), raw_id=self.url)

    @property
    def _media_type(self) -> str:
        media_type = self.content_type.partition(";")[0].strip().lower()
        is_download = media_type.endswith("/octet-stream")
        if is_download and self.url.partition("?")[0].lower().endswith(".pdf"):
            return "application/pdf"
        return media_type


def _decompressed(body: bytes, encoding: str) -> tuple[bytes, bool]:
    """The content, and whether it is whole.

    Stops just past the page limit. warcio would unpack a bomb whole, and hide damage.
    """
    limit = MAX_PAGE_BYTES + 1
    try:
        if body.startswith(GZIP_MAGIC) or encoding == "deflate":
            has_header = body.startswith((GZIP_MAGIC, b"\x78"))
            inflater = zlib.decompressobj(47 if has_header else -15)
            return inflater.decompress(body, limit), inflater.eof
        if body.startswith(ZSTD_MAGIC):
            return _from_zstd(body, limit)
        if encoding == "br" and not body.lstrip().startswith(b"<"):
            return _from_brotli(body, limit)
    except (zlib.error, zstd.ZstdError, brotli.error):
        return b"", False
    return body, True  # some archivers unpack the body and keep the header


def _from_brotli(body: bytes, limit: int) -> tuple[bytes, bool]:
    """The decoder holds back the output of an unfinished body until it is asked again."""
    unpacker, content = brotli.Decompressor(), bytearray()
    while len(content) < limit and (chunk := unpacker.process(body, output_buffer_limit=limit)):
        content += chunk
        body = b""
    return bytes(content), unpacker.is_finished()


def _from_zstd(body: bytes, limit: int) -> tuple[bytes, bool]:
    """A streaming server may send many frames."""
    content = bytearray()
    try:
        with zstd.ZstdFile(BytesIO(body)) as frames:
            while len(content) < limit and (chunk := frames.read1(1 << 16)):
                content += chunk
    except EOFError:
        return bytes(content), False
    return bytes(content), True
