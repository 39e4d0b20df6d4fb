"""From bytes to text, and from HTML to a tree, within the limits that keep one page cheap."""

import re
from itertools import accumulate

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from genre_rerank.errors import PageError
from genre_rerank.pages.decoding import decode

MAX_PAGE_BYTES = 20_000_000
MAX_TAGS = 500_000
MAX_DEPTH = 25_000

_CONTAINER = re.compile(r"<(/?)(?:div|span|section|article|ul|ol|dl|blockquote)[\s>]", re.I)
_CONTROL = bytes([*range(0x09), *range(0x0E, 0x1B)])
_SIGNATURES = ("%PDF-", "%!PS", "GIF87a", "GIF89a", "PK\x03\x04")


def as_text(content: str | bytes) -> str:
    """Decode a page, whatever its encoding; refuse what is too large or not text."""
    if len(content) > MAX_PAGE_BYTES:
        raise PageError(f"larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB")
    if isinstance(content, bytes):
        content = decode(content)
    opening = content[:2000]
    if opening.startswith(_SIGNATURES) or _count_controls(opening) > 4 + len(opening) / 50:
        raise PageError("a binary file (a PDF, an image or an archive), not a page")
    return content.removeprefix("\ufeff")


def _count_controls(text: str) -> int:
    encoded = text.encode("ascii", errors="ignore")
    return len(encoded) - len(encoded.translate(None, _CONTROL))


def well_formed(text: str) -> str:
    """Replace lone surrogates (half an emoji), which no engine can store."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def parse(html: str) -> LexborHTMLParser:
    """Parse as a browser without scripts does."""
    source = html.encode(errors="replace")
    _check_limits(html, int(np.count_nonzero(np.frombuffer(source, np.uint8) == ord("<"))))
    try:
        tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError as error:  # no markup is invalid, so it ran out of memory
        raise PageError("too large to parse in the memory available") from error
    _attach_shadow_roots(tree.tags("template"))
    return tree


def _attach_shadow_roots(templates: list[LexborNode]) -> None:
    """A browser shows the content of `<template shadowrootmode>` in the template's place."""
    for template in templates:
        if "shadowrootmode" in template.attrs or "shadowroot" in template.attrs:
            content = template.template_fragments()[0]
            _attach_shadow_roots(content.css("template"))
            for child in list(content.iter(include_text=True)):
                template.insert_before(child)
            template.decompose()


def _check_limits(html: str, tags: int) -> None:
    if tags > MAX_TAGS:
        raise PageError(f"more than the limit of {MAX_TAGS:,} tags")
    # The parser's time grows with the square of the depth, so this cannot wait for the tree.
    if tags > MAX_DEPTH:
        depths = accumulate(-1 if slash else 1 for slash in _CONTAINER.findall(html))
        if max(depths, default=0) > MAX_DEPTH:
            raise PageError(f"nested deeper than the limit of {MAX_DEPTH:,} elements")
