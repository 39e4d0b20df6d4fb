"""Which fields of a user's document hold the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from genre_rerank.pages.page import Page
from genre_rerank.search.content import Content, joined

# The plain names, those of the crawlers, and those of LangChain, LlamaIndex and Haystack.
USUAL_NAMES = {
    "url": (
        *("url", "file.url", "metadata.url", "metadata.sourceURL", "meta.url"),
        *("metadata.source", "metadata.file_path", "meta.file_path", "file_path"),
    ),
    "title": ("title", "meta.title", "metadata.title"),
    "text": (
        *("text", "body", "content", "body_content", "page_content", "markdown"),
        *("passages.text", "chunks.text"),
    ),
    "html": ("rawHtml", "html", "full_html", "binaryContent", "attachment"),
}
PARTS = tuple(USUAL_NAMES)
# Where a splitter records a chunk's place in its page.
POSITIONS = (
    *("metadata.start_index", "metadata.chunk_index", "meta.split_id"),
    *("start_char_idx", "chunk_index", "split_id"),
)


@dataclass(frozen=True)
class Fields:
    """Dotted paths. None tries the usual names in turn; an empty string reads nothing."""

    url: str | None = None
    title: str | None = None
    text: str | None = None
    html: str | None = None

    @property
    def named(self) -> dict[str, str]:
        """The path of each part that is not left to the usual names."""
        return {part: path for part in PARTS if (path := getattr(self, part)) is not None}

    def paths(self, part: str) -> tuple[str, ...]:
        """Where to look for `url`, `title`, `text` or `html`, in order."""
        named: str | None = getattr(self, part)
        if named is None:
            return USUAL_NAMES[part]
        return (named,) if named else ()

    def all_paths(self) -> list[str]:
        """Every path that `content` reads."""
        return [*(path for part in PARTS for path in self.paths(part)), *POSITIONS]

    def found_in(self, document: Mapping[str, Any], part: str) -> str | None:
        """The first of a part's paths that the document has, even if it is empty there."""
        values = ((path, lookup(document, path)) for path in self.paths(part))
        return next((path for path, value in values if isinstance(value, str | bytes | list)), None)

    def has_content(self, document: Mapping[str, Any]) -> bool:
        return bool(self.found_in(document, "text") or self.found_in(document, "html"))

    def content(self, document: Mapping[str, Any]) -> Content:
        url, title, text, html = (self._strings(document, part) for part in PARTS)
        positions = (lookup(document, path) for path in POSITIONS)
        return Content(
            url=joined(url[:1]),
            title=joined(title[:1]),
            text=text[0] if len(text) == 1 else joined(text),
            html=html[0] if html else "",
            html_is_named=self.html is not None,
            position=next((each for each in positions if isinstance(each, int)), 0),
        )

    def page(self, document: Mapping[str, Any]) -> Page:
        return self.content(document).page()

    def _strings(self, document: Mapping[str, Any], part: str) -> list[str | bytes]:
        for path in self.paths(part):
            if (value := lookup(document, path)) is None:
                continue
            if strings := [v for v in _flat(value) if v and isinstance(v, str | bytes)]:
                return strings
        return []


def lookup(document: Any, path: str) -> Any:
    """The value at a dotted path, whether it is stored as `a.b`, as `a: {b}`, or in a mixture.

    A path through a list of objects gives the list of their values.
    """
    if isinstance(document, list | tuple):
        values = _flat([lookup(each, path) for each in document])
        return [value for value in values if value is not None] or None
    if not isinstance(document, dict | Mapping):
        return None
    value, dot = document.get(path), path.find(".")
    while value is None and dot >= 0:
        if (inner := document.get(path[:dot])) is not None:
            value = lookup(inner, path[dot + 1 :])
        dot = path.find(".", dot + 1)
    return value


def _flat(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [leaf for each in value for leaf in _flat(each)]
    return [value]
