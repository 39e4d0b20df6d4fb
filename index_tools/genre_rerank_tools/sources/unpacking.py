"""Opens files, compressed or not, and never unpacks more than a page may hold."""

import gzip
import sys
import zipfile
import zlib
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from isal import igzip, isal_zlib

from genre_rerank import MAX_PAGE_BYTES, PageError, describe

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

_PACKED = (".gz", ".zst", ".zstd")
GZIP_MAGIC = b"\x1f\x8b"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_DICTIONARY_MAGIC = b"\x5d\x2a\x4d\x18"  # may open a .warc.zst
_ISAL_ERROR = cast(type[Exception], isal_zlib.error)  # its stub calls the class an instance
_DAMAGE = (
    EOFError,
    zlib.error,
    _ISAL_ERROR,
    gzip.BadGzipFile,
    zstd.ZstdError,
    zipfile.BadZipFile,
)
READ_ERRORS = (OSError, *_DAMAGE)


def suffix_of(path: Path) -> str:
    """`.html` for `A.HTML.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in _PACKED else name.suffix


def unpacked(stream: BufferedReader, gunzip: type[gzip.GzipFile] = gzip.GzipFile) -> BufferedReader:
    opening = stream.peek(4)
    if opening.startswith(GZIP_MAGIC):
        return cast(BufferedReader, gunzip(fileobj=stream))
    if opening.startswith((ZSTD_MAGIC, _ZSTD_DICTIONARY_MAGIC)):
        dictionary = None if opening.startswith(ZSTD_MAGIC) else _read_dictionary(stream)
        return cast(BufferedReader, zstd.ZstdFile(stream, zstd_dict=dictionary))
    return stream


def read_file(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            # ISA-L is faster, but no use for archives: it drops the records just before a cut.
            return read_page(unpacked(file, igzip.IGzipFile), limit)
    except (*READ_ERRORS, ValueError) as error:  # ValueError: a NUL in the name
        raise PageError(f"cannot read {path}: {reason(error)}") from error


def read_page(stream: IO[bytes], limit: int = MAX_PAGE_BYTES) -> bytes:
    return within_limit(read_just_past(stream, limit), limit)


def read_just_past(stream: IO[bytes], limit: int) -> bytes:
    """All of the stream, or enough of it to show that it is longer than the limit."""
    chunks, size = [], 0
    while size <= limit and (chunk := stream.read(1 << 19)):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def within_limit(content: bytes, limit: int = MAX_PAGE_BYTES) -> bytes:
    if len(content) > limit:
        raise PageError(f"larger than the limit of {limit // 1_000_000} MB")
    return content


def reason(error: Exception) -> str:
    if isinstance(error, _DAMAGE):
        return "the compressed data is cut short or damaged"
    return getattr(error, "strerror", None) or describe(error)


def _read_dictionary(stream: BufferedReader) -> zstd.ZstdDict:
    size = int.from_bytes(stream.read(8)[4:], "little")
    dictionary = stream.read(min(size, MAX_PAGE_BYTES))
    if dictionary.startswith(ZSTD_MAGIC):
        dictionary = zstd.ZstdDecompressor().decompress(dictionary, MAX_PAGE_BYTES)
    try:
        return zstd.ZstdDict(dictionary)
    except ValueError as error:
        raise zstd.ZstdError(error) from error
