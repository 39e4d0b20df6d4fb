"""The loop that a worker process runs. It talks pickle with its own parent, and nobody else."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import Any

from genre_rerank import GenreRerankError, PluginError, describe


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a plugin prints must not mix with the replies

    def reply(value: Any) -> None:
        replies.write(pickle.dumps(value))
        replies.flush()

    with suppress(EOFError, OSError, pickle.UnpicklingError):  # the parent has gone
        try:
            state = pickle.load(sys.stdin.buffer)()
        except GenreRerankError as error:
            return reply(error)
        reply(getattr(state, "id", None))
        while True:
            task, items = pickle.load(sys.stdin.buffer)
            try:
                outcomes = task(state, items)
            except Exception as error:
                kind = PluginError if isinstance(error, PluginError) else GenreRerankError
                outcomes = kind(describe(error))
            reply(outcomes)
    os._exit(0)
