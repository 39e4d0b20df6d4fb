"""Spreads items over worker processes, and gives their outcomes back in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from queue import LifoQueue
from typing import Any, Generic, Self, TypeAlias, TypeVar

from genre_rerank import GenreRerankError
from genre_rerank_tools.workers.worker import Worker

BATCH = 16
TIME_LIMIT = 10.0
State = TypeVar("State")
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Task: TypeAlias = Callable[[State, list[Item]], list[Outcome]]


class Pool(Generic[State]):
    """Each process calls `start` once, and then `task(state, items)` for each batch it is given.

    A task returns an outcome for each item, or raises if any is bad. Processes start when first
    needed. Several threads may share one pool.
    """

    def __init__(
        self, start: Callable[[], State], workers: int | None = None, time_limit: float = TIME_LIMIT
    ) -> None:
        identities: set[Any] = set()
        self._workers = [Worker(start, time_limit, identities) for _ in range(workers or _cores())]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(self._workers))
        self._closing = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def __len__(self) -> int:
        return len(self._workers)

    def map(
        self, task: Task[State, Item, Outcome], items: Iterable[Item], batch: int = BATCH
    ) -> Iterator[tuple[Item, Outcome | GenreRerankError]]:
        """Lazy, and only a few batches ahead of its reader, so memory stays flat."""
        remaining = iter(items)
        ahead: deque[tuple[list[Item], Future[list[Any]]]] = deque()
        while True:
            while len(ahead) < 3 * len(self) and (some := list(islice(remaining, batch))):
                ahead.append((some, self._threads.submit(self._run, task, some)))
            if not ahead:
                return
            some, outcomes = ahead.popleft()
            yield from zip(some, outcomes.result(), strict=True)

    def _run(self, task: Task[State, Item, Outcome], items: Sequence[Item]) -> list[Any]:
        worker = self._idle.get()
        try:
            return worker.run(task, items)
        finally:
            self._idle.put(worker)

    def _watch(self) -> None:
        while not self._closing.wait(0.05):
            for worker in self._workers:
                worker.enforce_limits()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
