"""Bulk writes in which every item is accounted for."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError

MAX_ITEMS = 500
MAX_BYTES = 5_000_000
_OUTCOMES_ONLY = "items.*.status,items.*.error"
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
Subject = TypeVar("Subject")


class _TurnedAway(Exception):
    is_transient = True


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
        lines = f"{_encode(action)}\n{_encode(body)}\n"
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
    errors: dict[int, ServerError | None] = {}
    waiting = list(range(len(batch)))

    def send_waiting() -> None:
        payload = b"".join(batch[number][1] for number in waiting)
        reply = connection.request("POST", "_bulk", body=payload, filter_path=_OUTCOMES_ONLY)
        errors.update(zip(waiting, map(_error_of, reply["items"]), strict=True))
        waiting[:] = [n for n in waiting if (error := errors[n]) and error.is_transient]
        if waiting:
            raise _TurnedAway

    with suppress(_TurnedAway):
        connection.patiently(send_waiting)
    return [(subject, errors[number]) for number, (subject, _) in enumerate(batch)]


def _error_of(item: Json) -> ServerError | None:
    [outcome] = item.values()
    if "error" not in outcome:
        return None
    error = ServerError(outcome["status"], outcome["error"])
    if error.is_block or error.status == 403:
        raise error  # every other item would meet the same
    return error
