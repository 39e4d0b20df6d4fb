"""JSON Lines: an object a line, with a crawler's field names or the plain ones."""

import io
import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from genre_rerank import MAX_PAGE_BYTES, Fields, Page
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry

MAX_LINE = 3 * MAX_PAGE_BYTES  # escapes and base64 make a page longer
_SPELLINGS = {path.lower(): path for path in Fields().paths("html")}


def read_json_lines(stream: io.BufferedReader, name: str, folder: Path) -> Iterator[Entry]:
    encoding = json.detect_encoding(stream.peek(4)[:4])
    lines = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    for number in count(1):
        if not (line := lines.readline(MAX_LINE)):
            return
        place = f"{name}:{number}"
        if len(line) == MAX_LINE:
            while line and not line.endswith("\n"):
                line = lines.readline(1 << 20)
            yield Entry(Page(id=place), failed=f"longer than the limit of {MAX_LINE // 10**6} MB")
        elif number == 1 and (line.startswith("[") or line.strip() == "{"):
            raise SourceError(f"{name} is one JSON document; write an object a line (jq -c '.[]')")
        elif line := line.strip().strip("\ufeff\x1a"):
            yield _entry(line, folder, place)


def _entry(line: str, folder: Path, place: str) -> Entry:
    try:
        record = json.loads(line.encode(), strict=False)
    except UnicodeEncodeError:
        return Entry(Page(id=place), failed="not UTF-8, as JSON must be")
    except (ValueError, RecursionError) as error:
        return Entry(Page(id=place), failed=f"not valid JSON: {error}")
    if not isinstance(record, dict):
        return Entry(Page(id=place), failed="not a JSON object")
    if isinstance(source := record.get("_source"), dict):  # a dump of an index
        record = {"_id": record.get("_id"), **source}
    lowered = {key.strip().lower(): value for key, value in record.items()}
    record = {_SPELLINGS.get(key, key): value for key, value in lowered.items()}
    if Fields().has_content(record):
        record.pop("path", None)  # a crawler's `path` is part of the URL
    return Entry.of_record(record, folder, place)
