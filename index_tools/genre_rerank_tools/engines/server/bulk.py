"""Bulk writes in which every item is accounted for."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, NamedTuple, TypeVar

from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError

MAX_ITEMS = 500
MAX_BYTES = 5_000_000
Subject = TypeVar("Subject")


class Write(NamedTuple, Generic[Subject]):
    subject: Subject
    action: Json
    body: Json


def write_all(
    connection: Connection, writes: Iterable[Write[Subject]], items: int = MAX_ITEMS
) -> Iterator[tuple[Subject, ServerError | None]]:
    """Each subject with its outcome. The next batch is prepared while the server takes this one."""
    thread = ThreadPoolExecutor(1)
    sending: Future[list[tuple[Subject, ServerError | None]]] | None = None
    try:
        for batch in _batches(writes, items):
            sent = sending.result() if sending else []
            sending = thread.submit(_send, connection, batch)
            yield from sent
        yield from sending.result() if sending else []
    finally:
        thread.shutdown(wait=False)


def _batches(writes: Iterable[Write[Subject]], items: int) -> Iterator[list[tuple[Subject, bytes]]]:
    batch, size = [], 0
    for subject, action, body in writes:
        lines = "".join(f"{json.dumps(part, ensure_ascii=False)}\n" for part in (action, body))
        batch.append((subject, lines.encode(errors="backslashreplace")))
        size += len(batch[-1][1])
        if len(batch) >= items or size >= MAX_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _send(
    connection: Connection, batch: list[tuple[Subject, bytes]]
) -> list[tuple[Subject, ServerError | None]]:
    """A busy server turns single items away inside a 200; those alone are sent again."""
    outcomes: dict[int, ServerError | None] = {}
    waiting = list(range(len(batch)))
    for _ in connection.attempts():
        payload = b"".join(batch[i][1] for i in waiting)
        reply = connection.request("POST", "_bulk", body=payload)
        for i, item in zip(waiting, reply["items"], strict=True):
            [outcome] = item.values()
            error = ServerError(outcome["status"], outcome["error"]) if "error" in outcome else None
            if error and (error.is_block or error.status == 403):
                raise error  # every other item would meet the same
            outcomes[i] = error
        waiting = [i for i in waiting if (error := outcomes[i]) and error.is_transient]
        if not waiting:
            break
    return [(subject, outcomes[i]) for i, (subject, _) in enumerate(batch)]
