"""A CSV row or a JSON object as an entry."""

import re
from collections import Counter
from collections.abc import Mapping
from os.path import normpath
from pathlib import Path
from typing import Any

from genre_rerank import Content, Fields, lookup
from genre_rerank_tools.sources.entry import Entry

CHUNK_MARK = "#chunk-"
_FIELDS = Fields()
_SPELLINGS = {path.lower(): path for path in _FIELDS.all_paths()}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


class RecordReader:
    """Reads the records of one file, in order. A `path` in them is relative to `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._chunks_seen = Counter[str]()

    def entry(self, record: Mapping[str, Any], place: str) -> Entry:
        """`place` is the file and the line, which is the id of last resort."""
        record = _in_usual_spelling(record)
        content = _FIELDS.content(record)
        page = content.page()
        path = self._located(str(record["path"])) if record.get("path") else None
        given_id = str(_first(record, "id", "_id", "id_"))
        if not given_id and (position := self._position(record, content)):
            given_id = f"{page.url}{CHUNK_MARK}{position}"
        # A loader's `source` may be no more than the table that all its records came from.
        has_own_url = content.page_key or content.html or "url" in record
        raw_id = given_id or (_raw_url(record) if has_own_url else "")
        page = page.replace(id=given_id or (page.url if has_own_url else "") or str(path or place))
        if not path and not _FIELDS.has_content(record):
            return Entry(page, failed="it has no `path`, `html` or `text`")
        genres = _names(_first(record, "genre", "genres", "label", "labels"))
        subgenres = _names(_first(record, "subgenre", "subgenres"))
        also = _names(_first(record, "also"))
        if odd := next(filter(_CONTROL.search, genres + subgenres + also), None):
            return Entry(page, failed=f"its genre {odd!r} holds a control character")
        return Entry(
            page,
            path,
            genres,
            site=str(record.get("site") or "") or None,
            subgenres=subgenres,
            also=also,
            has_given_id=bool(given_id),
            raw_id=raw_id,
        )

    def _position(self, record: Mapping[str, Any], content: Content) -> int:
        """A chunk's place in its page: as recorded, or else its turn among that page's chunks."""
        if not content.page_key:
            return 0
        if content.position or not _may_be_chunk(record):
            return content.position
        self._chunks_seen[content.page_key] += 1
        return self._chunks_seen[content.page_key] - 1

    def _located(self, name: str) -> Path:
        return Path(normpath(self._folder / name.strip().replace("\\", "/")))


def has_content(record: Mapping[str, Any]) -> bool:
    return _FIELDS.has_content(_in_usual_spelling(record))


def _may_be_chunk(record: Mapping[str, Any]) -> bool:
    """RAG frameworks keep the URL in their metadata. So does Firecrawl, but for whole pages."""
    url_path = _FIELDS.found_in(record, "url") or ""
    from_a_framework = url_path.startswith(("metadata.", "meta.")) and "markdown" not in record
    return from_a_framework or "chunk_index" in record


def _in_usual_spelling(record: Mapping[str, Any]) -> dict[str, Any]:
    lowered = {key.strip().lower(): value for key, value in record.items()}
    return {_SPELLINGS.get(key, key): value for key, value in lowered.items()}


def _first(record: Mapping[str, Any], *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), "")


def _names(value: Any) -> tuple[str, ...]:
    """From a list of genres, or from genres parted by `|`."""
    names = value if isinstance(value, list) else str(value).split("|")
    return tuple(filter(None, (str(name).strip() for name in names)))


def _raw_url(record: Mapping[str, Any]) -> str:
    url = lookup(record, _FIELDS.found_in(record, "url") or "url")
    return url if isinstance(url, str) else ""
