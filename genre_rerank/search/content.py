"""What a user's document holds of a page: the whole of it, or one chunk."""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from genre_rerank.pages.page import Page

_PAGE_FILE = re.compile(r"\.(pdf|mdx?|rst|txt|html?|docx?|pptx?)$", re.I)
# A loader may give as the source the file that many pages came from, or say that it has none.
_NO_PAGE = re.compile(
    r"""
    \.(csv|tsv|json|jsonl|ndjson|parquet|xlsx?|db|sqlite3?|xml|rss|atom|warc|wet|wacz|mbox|zip|tar)
    (\.(gz|bz2|xz|zst))?$
    | ^n/a$
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Content(NamedTuple):
    """The values as they are stored, so it is cheap to make, to compare and to send to a worker."""

    url: str = ""
    title: str = ""
    text: str | bytes = ""
    html: str | bytes = ""
    html_is_named: bool = False
    """False if `html` was only found under a usual name, where anything may be."""
    position: int = 0
    """A chunk's place in its page, if the splitter recorded it."""

    @property
    def page_key(self) -> str | None:
        """What the chunks of one page have in common. None if this can only be a page by itself."""
        address = _without_section(self.url.strip())
        is_address = "/" in address or _PAGE_FILE.search(address)  # not a word such as "upload"
        if self.html or not is_address or _NO_PAGE.search(address):
            return None
        return address

    @property
    def digest(self) -> str:
        """Changes whenever the content does. The HTML's part comes last, after a hyphen."""
        digest = _hash(self.url, self.title, self.text, str(self.position))
        return f"{digest}-{_hash(self.html)}" if self.html else digest

    def page(self) -> Page:
        html = _markup(self.html, guess=not self.html_is_named) if self.html else None
        return Page(url=self.url, title=self.title, text=self.text, html=html)


def page_digest(digests: Sequence[str]) -> str:
    """One digest for a page, from those of its chunks in any order."""
    return digests[0] if len(digests) == 1 else _hash(*sorted(digests))


def joined(texts: Iterable[str | bytes]) -> str:
    """A line for each."""
    lines = (text if isinstance(text, str) else text.decode(errors="replace") for text in texts)
    return "\n".join(lines)


def _without_section(url: str) -> str:
    """`#install` is part of a page. `#/cart` is a page of its own, and so is `C# basics.md`."""
    address, _, fragment = url.partition("#")
    is_route = fragment.startswith("!") or "/" in fragment
    has_sections = address.lower().startswith(("http://", "https://")) or _PAGE_FILE.search(address)
    return address if has_sections and not is_route else url


def _hash(*values: str | bytes) -> str:
    state = hashlib.sha256()
    for value in values:
        state.update(value.encode(errors="surrogatepass") if isinstance(value, str) else value)
        state.update(b"\0")
    return state.hexdigest()[:16]


def _markup(value: str | bytes, guess: bool) -> str | bytes | None:
    """Crawlers keep the original file here, often in base64, and it may be a PDF."""
    content = value
    if isinstance(value, str) and "<" not in value:
        try:
            content = base64.b64decode("".join(value.split()), validate=True)
        except (binascii.Error, ValueError):
            return None if guess else value
    if isinstance(content, str):
        return None if content.startswith("%PDF-") else content
    is_markup = content[:1000].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    return content if is_markup or (content is value and not guess) else None
