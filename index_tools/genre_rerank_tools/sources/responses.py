"""An HTTP response, live or archived, as a page."""

import zlib

import brotli
from w3lib.encoding import html_to_unicode, http_content_type_encoding

from genre_rerank import MAX_PAGE_BYTES, Page, PageError
from genre_rerank_tools.sources.entry import Entry, with_content
from genre_rerank_tools.sources.unpacking import GZIP_MAGIC, within_limit

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/x-markdown": ".md",
    "": "",
}


def not_a_page(content_type: str) -> str | None:
    return None if _media_type(content_type) in _SUFFIXES else f"type {_media_type(content_type)}"


def entry_of(url: str, body: bytes, content_type: str, content_encoding: str) -> Entry:
    try:
        content = within_limit(_decompressed(body, content_encoding.strip().lower()))
    except PageError as error:
        return Entry(Page(url=url), failed=str(error))
    if http_content_type_encoding(content_type):
        content = html_to_unicode(content_type, content)[1].encode()
    return Entry(with_content(Page(url=url), content, _SUFFIXES[_media_type(content_type)]))


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def _decompressed(body: bytes, encoding: str) -> bytes:
    """Stops just past the page limit. warcio would unpack a bomb whole, and hide damage."""
    limit = MAX_PAGE_BYTES + 1
    try:
        if body.startswith(GZIP_MAGIC) or encoding == "deflate":
            has_header = body.startswith((GZIP_MAGIC, b"\x78"))
            inflater = zlib.decompressobj(47 if has_header else -15)
            content, whole = inflater.decompress(body, limit), inflater.eof
        elif encoding == "br" and not body.lstrip().startswith(b"<"):
            unpacker = brotli.Decompressor()
            content, whole = (
                unpacker.process(body, output_buffer_limit=limit),
                unpacker.is_finished(),
            )
        else:
            return body  # some archivers unpack the body and keep the header
    except (zlib.error, brotli.error):
        content, whole = b"", False
    if not whole and len(content) < limit:
        raise PageError("its compressed body is cut short or damaged")
    return bytes(content)
