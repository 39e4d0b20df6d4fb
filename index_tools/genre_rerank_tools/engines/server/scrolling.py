"""Searches whose replies are known to be whole."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError, Unreachable
from genre_rerank_tools.errors import EngineError

KEEP_ALIVE = "5m"


class Interrupted(EngineError):
    """A scroll expired or lost a shard, so it may have missed documents."""


def search(connection: Connection, index: str, body: Json, **parameters: str) -> Json:
    # By default a server answers 200 with whole shards left out.
    parameters["allow_partial_search_results"] = "false"
    return _whole(connection.request("POST", index, "_search", body=body, **parameters))


def scroll(connection: Connection, index: str, body: Json) -> Iterator[Json]:
    """Every hit. A point in time would need another endpoint on each server."""
    reply = search(connection, index, body | {"sort": ["_doc"]}, scroll=KEEP_ALIVE)
    once = replace(connection, patience=0)  # a retry after a lost reply would skip that page
    try:
        while hits := reply["hits"]["hits"]:
            yield from hits
            following = {"scroll": KEEP_ALIVE, "scroll_id": reply["_scroll_id"]}
            try:
                reply = _whole(once.request("POST", "_search", "scroll", body=following))
            except (ServerError, Unreachable) as error:
                raise Interrupted(f"the scroll broke off: {error}") from error
    finally:
        with suppress(EngineError, KeyError):
            once.request("DELETE", "_search", "scroll", body={"scroll_id": reply["_scroll_id"]})


def _whole(reply: Json) -> Json:
    shards = reply["_shards"]
    if reply["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
        raise Interrupted("the server gave a partial answer: a shard failed or timed out")
    return reply
