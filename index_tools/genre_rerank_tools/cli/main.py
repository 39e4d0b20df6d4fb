"""The list of commands, and what becomes of an error."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any

import typer
from typer.core import TyperGroup

from genre_rerank import GenreRerankError
from genre_rerank_tools.cli import (
    classify,
    compare,
    demo,
    diff,
    enrich,
    evaluate,
    genres,
    index,
    label,
    plugins,
    rewrite,
    search,
    serve,
    status,
    train,
)
from genre_rerank_tools.cli.groups import with_groups
from genre_rerank_tools.cli.terminal import say


class ByTask(TyperGroup):
    """Lists the commands under their tasks. Typer does so only in help that is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        by_task = groupby(self.commands.items(), lambda item: vars(item[1])["rich_help_panel"])
        for task, commands in by_task:
            with formatter.section(task):
                formatter.write_dl([(f"{n:8}", c.get_short_help_str(100)) for n, c in commands])


app = typer.Typer(
    cls=ByTask,
    help="Rank search results by the kind of page as well as its topic.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Start": [demo.demo, classify.classify, genres.genres],
    "Add genres to an index": [index.index, enrich.enrich, status.status],
    "Search": [search.search, rewrite.rewrite, compare.compare, serve.serve],
    "Make the model your own": [
        label.label,
        train.extend,
        train.train,
        evaluate.evaluate,
        diff.diff,
    ],
}
for task, commands in COMMANDS.items():
    for command in commands:
        parser = search.SearchCommand if command is search.search else None
        app.command(cls=parser, rich_help_panel=task)(with_groups(command))
app.add_typer(plugins.app, name="plugins", rich_help_panel="Make the model your own")


def main() -> None:
    gc.freeze()  # spares a walk over every imported object at exit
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
