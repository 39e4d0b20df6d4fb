"""From bytes to text, and from HTML to a tree, within the limits that keep one page cheap."""

import re
import warnings
from dataclasses import dataclass
from itertools import accumulate

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from genre_rerank.errors import PageError

MAX_PAGE_BYTES = 20_000_000
MAX_TAGS = 500_000
MAX_DEPTH = 10_000

_CONTAINER = re.compile(r"<(/?)(?:div|span|section|article|ul|ol|dl|blockquote)[\s>]", re.I)
_COMMENT = re.compile(rb"<(?:!--|\?)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SIGNATURES = ("%PDF-", "%!PS", "GIF87a", "GIF89a", "PK\x03\x04")
_NOT_TEXT = ["script", "style", "svg", "template", "iframe", "noembed", "noframes"]

# trafilatura imports urllib3's SOCKS support, which complains of a package that we never use.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")


def as_text(content: str | bytes) -> str:
    """Decode a page, whatever its encoding; refuse what is too large or not text."""
    if len(content) > MAX_PAGE_BYTES:
        raise PageError(f"larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB")
    if isinstance(content, bytes):
        from trafilatura.utils import decode_file

        content = decode_file(content, MAX_PAGE_BYTES)
    opening = content[:2000]
    if opening.startswith(_SIGNATURES) or len(_CONTROL.findall(opening)) > 4 + len(opening) / 50:
        raise PageError("a binary file (a PDF, an image or an archive), not a page")
    return content.removeprefix("\ufeff")


def well_formed(text: str) -> str:
    """Replace lone surrogates (half an emoji), which no engine can store."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def parse(html: str) -> LexborHTMLParser:
    """Parse as a browser without scripts does."""
    source = html.encode(errors="replace")
    if len(source) > 4 * MAX_DEPTH:
        _check_limits(html, source.count(b"<"))
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def _check_limits(html: str, tags: int) -> None:
    if tags > MAX_TAGS:
        raise PageError(f"more than the limit of {MAX_TAGS:,} tags")
    # The parser's time grows with the square of the depth, so this cannot wait for the tree.
    if tags > MAX_DEPTH:
        depths = accumulate(-1 if slash else 1 for slash in _CONTAINER.findall(html))
        if max(depths, default=0) > MAX_DEPTH:
            raise PageError(f"nested deeper than the limit of {MAX_DEPTH:,} elements")


@dataclass(frozen=True)
class Markup:
    """A page as the parser writes it back, less its code, comments and title.

    In `source` every element but a void one is closed, every attribute is in double quotes, and
    `>` only ever ends a tag. That regularity lets `Elements` read it with array operations.
    """

    source: bytes
    title: str
    json_ld: list[str]

    @classmethod
    def of(cls, html: str) -> "Markup":
        tree = parse(html)
        scripts = tree.tags("script")
        json_ld = [s.text() for s in scripts if "ld+json" in s.attrs.sget("type").lower()]
        tree.strip_tags(_NOT_TEXT)
        titles = tree.tags("title")
        title = titles[0].text() if titles else ""
        for node in titles:
            node.decompose(recursive=False)
        tree.unwrap_tags(["xmp", "plaintext"], delete_empty=True)  # written back unescaped
        source = (tree.root and tree.root.html) or "<html></html>"
        return cls(_without_comments(source.encode()), title, json_ld)


def _without_comments(source: bytes) -> bytes:
    kept, position, search_from = [], 0, 0
    while comment := _COMMENT.search(source, search_from):
        start = comment.start()
        # Broken pages have attributes named "<!--".
        if source.rfind(b"<", search_from, start) > source.rfind(b">", search_from, start):
            search_from = source.index(b">", start)
        else:
            kept.append(source[position:start])
            closer = b">" if comment[0] == b"<?" else b"-->"
            position = search_from = source.index(closer, comment.end()) + len(closer)
    return b"".join([*kept, source[position:]])
