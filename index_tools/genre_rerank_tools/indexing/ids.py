"""The id that a page is stored under."""

import hashlib
import re

from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.sources.entry import Entry

_DEFAULT_PORTS = {"http": 80, "https": 443}


def stored_id(entry: Entry, document: Document) -> str:
    """The same for one page whenever it comes, and different for different pages."""
    if entry.anonymous or not document.id:
        content = f"{document.title}\0{document.text}".encode()
        return f"text-{hashlib.sha256(content).hexdigest()[:24]}"
    if document.id == document.url and not entry.has_given_id:
        return canonical_url(document.url)
    return document.id


def canonical_url(url: str) -> str:
    """One spelling for all that a browser fetches as the same page."""
    from urllib3.exceptions import LocationParseError
    from urllib3.util import parse_url

    if not re.match(r"https?://", url, re.I):
        return url
    try:
        parts = parse_url(url)
    except LocationParseError:
        return url
    is_route = (parts.fragment or "").startswith(("/", "!"))  # a page of a single-page application
    return parts._replace(
        port=None if parts.port == _DEFAULT_PORTS[str(parts.scheme)] else parts.port,
        path=parts.path or "/",
        query=parts.query or None,
        fragment=parts.fragment if is_route else None,
    ).url
