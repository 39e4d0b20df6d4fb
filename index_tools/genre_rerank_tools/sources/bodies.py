"""Undoes the compression of an HTTP body. warcio would unpack a bomb whole, and hide damage."""

import zlib
from io import BytesIO
from typing import NamedTuple

import brotli

from genre_rerank import MAX_PAGE_BYTES
from genre_rerank_tools.sources.unpacking import GZIP_MAGIC, ZSTD_MAGIC, zstd

_LIMIT = MAX_PAGE_BYTES + 1  # enough to show that a page is too large
_ZLIB_MAGIC = b"\x78"
_WITH_HEADER, _WITHOUT_HEADER = 32 + zlib.MAX_WBITS, -zlib.MAX_WBITS


class Body(NamedTuple):
    content: bytes
    is_whole: bool


def decompressed(body: bytes, encoding: str) -> Body:
    """The body's first bytes count for more than `encoding`: archivers unpack it, and keep that."""
    is_markup = body.lstrip().startswith(b"<")
    try:
        if body.startswith(GZIP_MAGIC) or (encoding == "deflate" and not is_markup):
            return _from_deflate(body)
        if body.startswith(ZSTD_MAGIC):
            return _from_zstd(body)
        if encoding == "br" and not is_markup:
            return _from_brotli(body)
    except (zlib.error, zstd.ZstdError, brotli.error):
        return Body(b"", is_whole=False)
    return Body(body, is_whole=True)


def _from_deflate(body: bytes) -> Body:
    """A streaming server may send several gzip members."""
    window = _WITH_HEADER if body.startswith((GZIP_MAGIC, _ZLIB_MAGIC)) else _WITHOUT_HEADER
    stream, inflater, content = BytesIO(body), zlib.decompressobj(window), bytearray()
    while len(content) < _LIMIT and (chunk := inflater.unused_data or stream.read(1 << 16)):
        if inflater.eof:
            if chunk[0] != GZIP_MAGIC[0]:
                break  # browsers ignore what trails a body
            inflater = zlib.decompressobj(window)
        content += inflater.decompress(chunk, _LIMIT - len(content))
    return Body(bytes(content), inflater.eof)


def _from_brotli(body: bytes) -> Body:
    """The decoder holds back the output of an unfinished body until it is asked again."""
    unpacker, content = brotli.Decompressor(), bytearray()
    while len(content) < _LIMIT and (chunk := unpacker.process(body, output_buffer_limit=_LIMIT)):
        content += chunk
        body = b""
    return Body(bytes(content), unpacker.is_finished())


def _from_zstd(body: bytes) -> Body:
    """A streaming server may send many frames."""
    content = bytearray()
    try:
        with zstd.ZstdFile(BytesIO(body)) as frames:
            while len(content) < _LIMIT and (chunk := frames.read1(1 << 16)):
                content += chunk
    except EOFError:
        return Body(bytes(content), is_whole=False)
    return Body(bytes(content), is_whole=True)
