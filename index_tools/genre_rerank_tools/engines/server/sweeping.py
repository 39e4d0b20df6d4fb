"""Updates every document that is due, in a live index.

The index itself is the checkpoint: a document is due until its update has landed. Each update
names the version that it read, so it can never undo another writer's work.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from genre_rerank import Result
from genre_rerank_tools.engines.server.bulk import Write, write_all
from genre_rerank_tools.engines.server.connection import Connection, Json
from genre_rerank_tools.engines.server.scrolling import Interrupted, scroll

MAX_PASSES = 10
MAX_INTERRUPTIONS = 10  # in a row, with nothing written between
MAX_IDS = 10_000  # below the servers' limit on the terms of a query


class Outcome(NamedTuple):
    id: str
    result: Result
    deleted: bool = False


class Update(NamedTuple):
    hit: Json
    result: Result
    body: Json


Updater: TypeAlias = Callable[[Iterable[Json]], Iterable[Update]]


@dataclass
class _Pass:
    written: int = 0
    changed: list[str] = field(default_factory=list)
    interruption: Interrupted | None = None


@dataclass
class Sweep:
    connection: Connection
    index: str
    reading: Json
    """The search body, less its query."""
    updater: Updater
    rate: float | None = None
    _given_up: set[tuple[str, str]] = field(default_factory=set)

    def run(self, due: Json, first: Json | None = None) -> Iterator[Outcome]:
        """Go on until a pass finds nothing, or other writers make work as fast as it is done."""
        query, previous, passes, interruptions = first or due, math.inf, 0, 0
        while True:
            this = _Pass()
            yield from self._run_pass(query, this)
            if this.interruption:
                interruptions = 0 if this.written else interruptions + 1
                if interruptions > MAX_INTERRUPTIONS:
                    raise this.interruption
                time.sleep(interruptions)
                continue
            passes += 1
            settled = not this.changed and (this.written == 0 or this.written >= previous)
            if settled or passes == MAX_PASSES:
                break
            query = {"bool": {"should": [due, {"ids": {"values": this.changed[:MAX_IDS]}}]}}
            previous = this.written
        self._refresh()
        for name in this.changed:
            yield Outcome(name, Result(error="it keeps changing; run again", failed=True))

    def _run_pass(self, query: Json, this: _Pass) -> Iterator[Outcome]:
        writes = map(_write, self.updater(self._hits(query, this)))
        for (index, name, result), error in write_all(
            self.connection, writes, self.reading["size"]
        ):
            this.written += 1
            if error is None or error.status == 404:
                yield Outcome(name, result, deleted=bool(error))
            elif error.status == 409:
                this.changed.append(name)
            else:
                self._given_up.add((index, name))
                yield Outcome(name, Result.of_error(error))

    def _hits(self, query: Json, this: _Pass) -> Iterator[Json]:
        self._refresh()
        start, body = time.monotonic(), self.reading | {"query": query}
        try:
            for number, hit in enumerate(scroll(self.connection, self.index, body)):
                if self.rate:
                    time.sleep(max(0, start + number / self.rate - time.monotonic()))
                if (hit["_index"], hit["_id"]) not in self._given_up:
                    yield hit
        except Interrupted as interruption:
            this.interruption = interruption

    def _refresh(self) -> None:
        self.connection.request("POST", self.index, "_refresh")


def _write(update: Update) -> Write[tuple[str, str, Result]]:
    hit = update.hit
    action = {
        "_index": hit["_index"],  # not the alias or data stream
        "_id": hit["_id"],
        "if_seq_no": hit["_seq_no"],
        "if_primary_term": hit["_primary_term"],
    }
    if "_routing" in hit:
        action["routing"] = hit["_routing"]
    return Write((hit["_index"], hit["_id"], update.result), {"update": action}, update.body)
