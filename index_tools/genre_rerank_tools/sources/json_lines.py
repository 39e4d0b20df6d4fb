"""JSON Lines: an object a line, with the plain field names, a crawler's or a RAG framework's."""

import io
import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from genre_rerank import MAX_PAGE_BYTES, Page, decode
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.records import RecordReader, has_content

MAX_LINE = 3 * MAX_PAGE_BYTES  # escapes and base64 make a page longer


def read_json_lines(stream: io.BufferedReader, name: str, folder: Path) -> Iterator[Entry]:
    encoding = json.detect_encoding(stream.peek(4)[:4])
    lines = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    reader = RecordReader(folder)
    for number in count(1):
        if not (line := lines.readline(MAX_LINE)):
            return
        place = f"{name}:{number}"
        if len(line) == MAX_LINE:
            while line and not line.endswith("\n"):
                line = lines.readline(1 << 20)
            yield Entry(Page(id=place), failed=f"longer than the limit of {MAX_LINE // 10**6} MB")
        elif number == 1 and (line.startswith("[") or line.strip() == "{"):
            raise SourceError("it is one JSON document; write an object a line (jq -c '.[]')")
        elif line := line.strip().strip("\ufeff\x1a"):
            yield _entry(decode(line.encode(errors="surrogateescape")), reader, place)


def _entry(line: str, reader: RecordReader, place: str) -> Entry:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        return Entry(Page(id=place), failed=f"not valid JSON: {error}")
    if not isinstance(record, dict):
        return Entry(Page(id=place), failed="not a JSON object")
    record = _unwrapped(record)
    path_key = next((key for key in record if key.strip().lower() == "path"), None)
    if path_key and has_content(record):  # then it is a crawler's name for part of the URL
        del record[path_key]
    return reader.entry(record, place)


def _unwrapped(record: dict[str, Any]) -> dict[str, Any]:
    match record:
        case {"_source": dict(source)}:  # a dump of an index
            return {"_id": record.get("_id"), **source}
        case {"lc": _, "kwargs": dict(document)}:  # LangChain's `dumps`
            return document
    return record
