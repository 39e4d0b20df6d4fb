"""Joins the segments into which a crawler may split a long WARC record."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from io import SEEK_END, BytesIO
from typing import IO, Any

from genre_rerank import MAX_PAGE_BYTES
from genre_rerank_tools.sources.unpacking import read_just_past

_MOST_BYTES = MAX_PAGE_BYTES + 1_000_000  # with the headers, still more than a page may be
_MOST_UNFINISHED = 16


@dataclass(frozen=True)
class Record:
    headers: Any
    block: IO[bytes]
    segments_read: int = 0
    lacks_segments: bool = False

    @property
    def type(self) -> str:
        return str(self.headers.get("WARC-Type", ""))

    @property
    def url(self) -> str:
        return str(self.headers.get("WARC-Target-URI", ""))


def joined(records: Iterable[Record]) -> Iterator[Record]:
    """A segmented record comes once its last segment has, or else at the end."""
    unfinished: dict[str, Record] = {}
    for record in records:
        if record.type == "continuation" and record.url in unfinished:
            whole = unfinished[record.url] = _with_segment(unfinished[record.url], record)
            if "WARC-Segment-Total-Length" in record.headers:
                has_all = record.headers.get("WARC-Segment-Number") == str(whole.segments_read)
                yield replace(unfinished.pop(record.url), lacks_segments=not has_all)
        elif record.type != "continuation" and "WARC-Segment-Number" in record.headers:
            if record.url in unfinished:
                yield unfinished.pop(record.url)
            empty = Record(record.headers, BytesIO(), lacks_segments=True)
            unfinished[record.url] = _with_segment(empty, record)
        else:
            yield record
        if len(unfinished) > _MOST_UNFINISHED:
            yield unfinished.pop(next(iter(unfinished)))
    yield from unfinished.values()


def _with_segment(whole: Record, segment: Record) -> Record:
    size = whole.block.seek(0, SEEK_END)
    whole.block.write(read_just_past(segment.block, _MOST_BYTES - size))
    whole.block.seek(0)
    return replace(whole, segments_read=whole.segments_read + 1)
