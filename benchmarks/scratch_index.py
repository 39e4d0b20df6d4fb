"""A server's index that lasts for one measurement."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from common import written

from genre_rerank_tools import open_index
from genre_rerank_tools.engines.server.bulk import Write, write_all
from genre_rerank_tools.engines.server.index import ServerIndex


@contextmanager
def scratch_index(server: str, documents: Iterable[dict]) -> Iterator[tuple[ServerIndex, str]]:
    """The index and its URL. It has two shards, and the server picks the documents' ids."""
    target = f"{server}/genre-rerank-benchmark-{uuid.uuid4().hex[:8]}"
    index = open_index(target)
    fields = {"url": {"type": "keyword"}, "title": {"type": "text"}, "text": {"type": "text"}}
    settings = {"number_of_shards": 2, "number_of_replicas": 0}
    body = {"settings": settings, "mappings": {"properties": fields}}
    index.connection.request("PUT", index.index, body=body)
    try:
        writes = (Write(None, {"index": {"_index": index.index}}, each) for each in documents)
        written(write_all(index.connection, writes))
        index.connection.request("POST", index.index, "_refresh")
        yield index, target
    finally:
        index.connection.request("DELETE", index.index)
