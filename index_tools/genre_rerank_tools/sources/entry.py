"""What every reader yields."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from os.path import normpath
from pathlib import Path
from typing import Any

from genre_rerank import Fields, Page
from genre_rerank_tools.sources.unpacking import read_file, suffix_of

_TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown"}
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_TAG = re.compile(rb"<(?:!doctype|html|head|body|div|p|a|title|meta|script|table|h1)[\s>]", re.I)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
GENRE_KEYS = ("genre", "genres", "label", "labels")


@dataclass(frozen=True)
class Entry:
    """A page, or the reason why something in a source is not one."""

    page: Page
    path: Path | None = None
    """The file that holds the content. It is read late, by whichever process needs it."""
    genres: tuple[str, ...] = ()
    site: str | None = None
    skipped: str | None = None
    """Why it is no page at all: an image, say."""
    failed: str | None = None
    """Why it could not be read."""
    subgenres: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    """Other names that count as right in evaluation."""

    @classmethod
    def of_record(cls, record: Mapping[str, Any], folder: Path, place: str) -> "Entry":
        """From a CSV row or a JSON object with lower-case keys. `place` is its last-resort id."""
        path = _located(str(record["path"]), folder) if record.get("path") else None
        page = Fields().page(record)
        given = next(
            (record[key] for key in ("id", "_id") if record.get(key) not in (None, "")), ""
        )
        page = page.replace(id=str(given) or page.url or str(path or place))
        if not path and not Fields().has_content(record):
            return cls(page, failed="it has no `path`, `html` or `text`")
        genres = _names(record, *GENRE_KEYS)
        subgenres = _names(record, "subgenre", "subgenres")
        also = _names(record, "also")
        if odd := next(filter(_CONTROL.search, genres + subgenres + also), None):
            return cls(page, failed=f"its genre {odd!r} holds a control character")
        site = str(record.get("site") or "") or None
        return cls(page, path, genres, site, subgenres=subgenres, also=also)

    def load(self) -> Page:
        """The page with its content. Raises `PageError` if its file cannot be read."""
        if self.path is None:
            return self.page
        return with_content(self.page, read_file(self.path), suffix_of(self.path))


def with_content(page: Page, content: bytes, suffix: str) -> Page:
    """The file's name says whether it is HTML or text; failing that, its content does."""
    is_html = suffix in _HTML_SUFFIXES or (
        suffix not in _TEXT_SUFFIXES and _TAG.search(content[:50_000].replace(b"\0", b""))
    )
    return page.replace(html=content) if is_html else page.replace(text=content)


def _names(record: Mapping[str, Any], *keys: str) -> tuple[str, ...]:
    """The genres under the first of `keys` that has any: a list, or names parted by `|`."""
    value: Any = next((record[key] for key in keys if record.get(key) not in (None, "")), [])
    names = value if isinstance(value, list) else str(value).split("|")
    return tuple(filter(None, (str(name).strip() for name in names)))


def _located(name: str, folder: Path) -> Path:
    return Path(normpath(folder / name.strip().replace("\\", "/")))
