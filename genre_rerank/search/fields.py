"""Which fields of a user's document hold the page."""

import base64
import binascii
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from genre_rerank.pages.page import Page

# What Elastic Open Crawler, Nutch, StormCrawler and FSCrawler call them, and the plain names.
USUAL_NAMES = {
    "url": ("url", "file.url"),
    "title": ("title", "meta.title"),
    "text": ("text", "body", "content", "body_content"),
    "html": ("html", "full_html", "binaryContent", "attachment"),
}
PARTS = tuple(USUAL_NAMES)


@dataclass(frozen=True)
class Fields:
    """Dotted paths. None tries the usual names in turn; an empty string reads nothing."""

    url: str | None = None
    title: str | None = None
    text: str | None = None
    html: str | None = None

    def paths(self, part: str) -> tuple[str, ...]:
        """Where to look for `url`, `title`, `text` or `html`, in order."""
        named: str | None = getattr(self, part)
        return USUAL_NAMES[part] if named is None else (named,) if named else ()

    def all_paths(self) -> list[str]:
        return [path for part in PARTS for path in self.paths(part)]

    def found_in(self, document: Mapping[str, Any], part: str) -> str | None:
        """The first of a part's paths that the document has, even if it is empty there."""
        values = ((path, lookup(document, path)) for path in self.paths(part))
        return next((path for path, value in values if isinstance(value, str | bytes | list)), None)

    def has_content(self, document: Mapping[str, Any]) -> bool:
        return bool(self.found_in(document, "text") or self.found_in(document, "html"))

    def page(self, document: Mapping[str, Any]) -> Page:
        url, title, text, html = (self._strings(document, part) for part in PARTS)
        return Page(
            url=_text(url[:1]),
            title=_text(title[:1]),
            text=text[0] if len(text) == 1 else _text(text),
            html=_markup(html[0], guess=self.html is None) if html else None,
        )

    def _strings(self, document: Mapping[str, Any], part: str) -> list[str | bytes]:
        for path in self.paths(part):
            value = lookup(document, path)
            values = value if isinstance(value, list | tuple) else [value]
            if strings := [each for each in values if each and isinstance(each, str | bytes)]:
                return strings
        return []


def lookup(document: Any, path: str) -> Any:
    """The value at a dotted path, whether it is stored as `a.b`, as `a: {b}`, or in a mixture."""
    if not isinstance(document, Mapping):
        return None
    if (value := document.get(path)) is not None:
        return value
    dot = path.find(".")
    while dot >= 0 and value is None:
        value = lookup(document.get(path[:dot]), path[dot + 1 :])
        dot = path.find(".", dot + 1)
    return value


def _text(values: list[str | bytes]) -> str:
    return "\n".join(v if isinstance(v, str) else v.decode(errors="replace") for v in values)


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
