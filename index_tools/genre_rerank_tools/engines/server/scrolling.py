"""Searches whose replies are known to be whole."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError
from genre_rerank_tools.errors import EngineError

KEEP_ALIVE = "5m"
Item = TypeVar("Item")


class Interrupted(EngineError):
    """A scroll expired or a shard was lost, so documents may have been missed."""


def search(connection: Connection, index: str, body: Json, **parameters: str) -> Json:
    # By default a server answers 200 with whole shards left out.
    parameters["allow_partial_search_results"] = "false"
    return _whole(connection.request("POST", index, "_search", body=body, **parameters))


def scroll(connection: Connection, index: str, body: Json) -> Iterator[Json]:
    """Every hit. A point in time would need another endpoint on each server."""
    for hits in prefetched(_scroll_batches(connection, index, body)):
        yield from hits


def prefetched(batches: Iterator[list[Item]]) -> Iterator[list[Item]]:
    """The server works on the next batch while the caller works on this one."""
    thread = ThreadPoolExecutor(1)
    try:
        coming = thread.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, batches, None)
            yield batch
    finally:
        thread.shutdown(wait=False)


def _scroll_batches(connection: Connection, index: str, body: Json) -> Iterator[list[Json]]:
    """A scroll that is abandoned is left to expire: a request from a finalizer can hang."""
    reply = search(connection, index, body | {"sort": ["_doc"]}, scroll=KEEP_ALIVE)
    unread = reply["hits"]["total"]["value"]
    while hits := reply["hits"]["hits"]:
        yield hits
        unread -= len(hits)
        if unread <= 0:
            break
        reply = _following(connection, reply["_scroll_id"])
    with suppress(EngineError, KeyError):
        connection.request("DELETE", "_search", "scroll", body={"scroll_id": reply["_scroll_id"]})
    if unread > 0:
        raise Interrupted("the scroll lost a batch on the way")


def _following(connection: Connection, scroll_id: str) -> Json:
    body = {"scroll": KEEP_ALIVE, "scroll_id": scroll_id}
    try:
        return _whole(connection.request("POST", "_search", "scroll", body=body))
    except ServerError as error:
        raise Interrupted(f"the scroll broke off: {error}") from error


def _whole(reply: Json) -> Json:
    shards = reply["_shards"]
    if reply["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
        raise Interrupted("the server gave a partial answer: a shard failed or timed out")
    return reply
