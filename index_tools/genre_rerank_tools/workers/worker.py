"""One child process, replaced whenever it dies or goes past a limit."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from genre_rerank import GenreRerankError, ModelError

MEMORY_LIMIT = 1_000_000_000  # beyond what the process held when it was ready
_GRACE = 0.1  # no page does harm in less
# Imports and parsed pages make many objects and few cycles, so collect garbage seldom.
_START = "import gc; gc.set_threshold(9999); import genre_rerank_tools.workers.child as c; c.main()"
_CHILD = [sys.executable, "-P", "-c", _START]
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Worker:
    def __init__(self, start: Callable[[], Any], time_limit: float, identities: set[Any]) -> None:
        self._start, self._time_limit, self._identities = start, time_limit, identities
        self._process: subprocess.Popen[bytes] | None = None
        self._busy_since: float | None = None
        self._verdict = ""
        self._closed = False

    def run(self, task: Callable[[Any, Any], Any], items: Sequence[Any]) -> list[Any]:
        """An outcome for each item: the task's result, or the error that it ended in.

        A batch that fails is run again an item at a time, so that it costs its cause alone.
        """
        outcomes = self._attempt(task, items)
        if isinstance(outcomes, list):
            return outcomes
        if len(items) == 1:
            return [outcomes]
        return [outcome for item in items for outcome in self.run(task, [item])]

    def enforce_limits(self) -> None:
        """Called from another thread."""
        process, since = self._process, self._busy_since
        if process is None or since is None or (taken := time.monotonic() - since) < _GRACE:
            return
        if taken > self._time_limit:
            self._verdict = f"it took longer than the limit of {self._time_limit:g} s"
        elif _memory(process.pid) > self._resting_memory + MEMORY_LIMIT:
            self._verdict = f"it needed more than the limit of {MEMORY_LIMIT / 1e9:g} GB of memory"
        if self._verdict:
            process.kill()

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _attempt(
        self, task: Callable[[Any, Any], Any], items: Sequence[Any]
    ) -> list[Any] | GenreRerankError:
        if self._process is None or self._process.poll() is not None:
            self._launch()
        try:
            self._send((task, items))
            self._busy_since = time.monotonic()
            outcomes: list[Any] | GenreRerankError = self._receive()
        except (EOFError, OSError, pickle.UnpicklingError):
            outcomes = GenreRerankError(self._verdict or "it crashed the worker process")
            self._stop()
        finally:
            self._busy_since = None
        return outcomes

    def _launch(self) -> None:
        self._stop()
        if self._closed:
            raise GenreRerankError("the workers are closed")
        environment = _ONE_THREAD | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(sys.path)}
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(_CHILD, stdin=pipe, stdout=pipe, env=environment)
        self._verdict = ""
        try:
            self._send(self._start)
            _memory(process.pid)  # psutil loads while the child does
            greeting = self._receive()
        except (EOFError, OSError):
            greeting = ModelError("a worker process died as it started")
        if isinstance(greeting, GenreRerankError):
            self._stop()
            raise greeting
        if self._identities - {greeting}:
            self._stop()
            raise ModelError("the model file changed during the run; run again")
        self._identities.add(greeting)
        self._resting_memory = _memory(process.pid)

    def _send(self, message: Any) -> None:
        if not (self._process and (requests := self._process.stdin)):
            raise EOFError
        requests.write(pickle.dumps(message))
        requests.flush()

    def _receive(self) -> Any:
        if not (self._process and (replies := self._process.stdout)):
            raise EOFError
        return pickle.load(replies)

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _memory(pid: int) -> int:
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0
