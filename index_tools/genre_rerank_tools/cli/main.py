"""Runs a command, and says what becomes of an error."""

import gc
import io
import os
import sys
import warnings


def main() -> None:
    gc.disable()  # imports make many objects and next to no garbage
    from genre_rerank import GenreRerankError
    from genre_rerank_tools.cli.commands import TASKS, app_with
    from genre_rerank_tools.cli.terminal import say

    named = [name for name in sys.argv[1:2] if name in TASKS]
    app = app_with(named or TASKS)
    gc.freeze()  # spares a walk over every imported object at exit
    gc.enable()
    warnings.showwarning = lambda message, *_: say(f"note: {message}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="genre-rerank")
    except GenreRerankError as error:
        say(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        say(f"error: {': '.join(filter(None, [error.filename, error.strerror])) or error}")
        sys.exit(2)
    except SystemExit as exit:
        if exit.code == 130:  # Ctrl-C: do not wait for a thread that is waiting for a server
            sys.stdout.flush()
            os._exit(130)
        raise
