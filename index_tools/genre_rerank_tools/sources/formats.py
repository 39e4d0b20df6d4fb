"""Tells HTML, text and PDF apart, and pages from the files that sites keep for crawlers."""

import re
from typing import Literal, TypeAlias

from genre_rerank import MAX_PAGE_BYTES

Format: TypeAlias = Literal["html", "text", "pdf"]

MAX_PDF_BYTES = 200_000_000  # mostly pictures, which are never decoded
CRAWLER_FILE = "a file for crawlers"
_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".mdx"), "text"),
    ".pdf": "pdf",
}
_TAG = re.compile(rb"<(?:!doctype|html|head|body|div|p|a|title|meta|script|table|h1)[\s>]", re.I)
_CRAWLER_NAME = r"(?:(?:robots|ads|app-ads|humans)\.txt|sitemap[\w-]*\.(?:txt|xml))"
# Only at the root: /wiki/Robots.txt is a page about one.
_CRAWLER_URL = re.compile(rf"https?://[^/]*/(?:{_CRAWLER_NAME}(?:[?#]|$)|\.well-known/)", re.I)


def format_of(content: bytes, suffix: str) -> Format:
    """The file's name says what it is; failing that, its content does."""
    if suffix in _FORMATS:
        return _FORMATS[suffix]
    if content.startswith(b"%PDF-"):
        return "pdf"
    return "html" if _TAG.search(content[:50_000].replace(b"\0", b"")) else "text"


def size_limit(suffix: str) -> int:
    return MAX_PDF_BYTES if suffix == ".pdf" else MAX_PAGE_BYTES


def is_crawler_file(name: str) -> bool:
    return bool(re.fullmatch(_CRAWLER_NAME, name))


def is_crawler_url(url: str) -> bool:
    return bool(_CRAWLER_URL.match(url))
