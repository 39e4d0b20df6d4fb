"""Opens files, gzipped or not, and never unpacks more than a page may hold."""

import gzip
import zlib
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from genre_rerank import MAX_PAGE_BYTES, PageError, describe

READ_ERRORS = (OSError, EOFError, zlib.error)
GZIP_MAGIC = b"\x1f\x8b"


def suffix_of(path: Path) -> str:
    """`.html` for `A.HTML.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def unpacked(stream: BufferedReader) -> BufferedReader:
    if stream.peek(2).startswith(GZIP_MAGIC):
        return cast(BufferedReader, gzip.GzipFile(fileobj=stream))
    return stream


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_page(unpacked(file))
    except (*READ_ERRORS, ValueError) as error:  # ValueError: a NUL in the name
        raise PageError(f"cannot read {path}: {reason(error)}") from error


def read_page(stream: IO[bytes]) -> bytes:
    chunks, size = [], 0
    while size <= MAX_PAGE_BYTES and (chunk := stream.read(1 << 19)):
        chunks.append(chunk)
        size += len(chunk)
    return within_limit(b"".join(chunks))


def within_limit(content: bytes) -> bytes:
    if len(content) > MAX_PAGE_BYTES:
        raise PageError(f"larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB")
    return content


def reason(error: Exception) -> str:
    if isinstance(error, EOFError | zlib.error | gzip.BadGzipFile):
        return "the gzip data is cut short or damaged"
    return getattr(error, "strerror", None) or describe(error)
