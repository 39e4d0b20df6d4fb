"""A CSV row or a JSON object as an entry."""

import re
from collections.abc import Mapping
from os.path import normpath
from pathlib import Path
from typing import Any

from genre_rerank import Fields, lookup
from genre_rerank_tools.sources.entry import Entry

_FIELDS = Fields()
_SPELLINGS = {path.lower(): path for path in _FIELDS.all_paths()}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def entry_of_record(record: Mapping[str, Any], folder: Path, place: str) -> Entry:
    """A `path` in the record is relative to `folder`. `place` is the last-resort id."""
    record = {_usual_spelling(key): value for key, value in record.items()}
    content = _FIELDS.content(record)
    page = content.page()
    path = _located(str(record["path"]), folder) if record.get("path") else None
    given_id = str(_first(record, "id", "_id", "id_"))
    if not given_id and content.page_key and content.position:
        given_id = f"{page.url}#chunk-{content.position}"
    # A loader's `source` may be no more than the table that all its records came from.
    has_own_url = content.page_key or content.html or "url" in record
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
        raw_id=given_id or (_raw_url(record) if has_own_url else ""),
    )


def has_content(record: Mapping[str, Any]) -> bool:
    return _FIELDS.has_content({_usual_spelling(key): value for key, value in record.items()})


def _usual_spelling(key: str) -> str:
    lowered = key.strip().lower()
    return _SPELLINGS.get(lowered, lowered)


def _first(record: Mapping[str, Any], *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), "")


def _names(value: Any) -> tuple[str, ...]:
    """From a list of genres, or from genres parted by `|`."""
    names = value if isinstance(value, list) else str(value).split("|")
    return tuple(filter(None, (str(name).strip() for name in names)))


def _raw_url(record: Mapping[str, Any]) -> str:
    url = lookup(record, _FIELDS.found_in(record, "url") or "url")
    return url if isinstance(url, str) else ""


def _located(name: str, folder: Path) -> Path:
    return Path(normpath(folder / name.strip().replace("\\", "/")))
