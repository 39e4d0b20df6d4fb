"""The list of commands, and what becomes of an error."""

import gc
import io
import os
import sys
import warnings

import typer

from genre_rerank import GenreRerankError
from genre_rerank_tools.cli import (
    classify,
    demo,
    enrich,
    evaluate,
    index,
    label,
    plugins,
    search,
    serve,
    train,
)
from genre_rerank_tools.cli.groups import with_groups
from genre_rerank_tools.cli.terminal import say

app = typer.Typer(
    help="Rank search results by the kind of page as well as its topic.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    demo.demo,
    classify.classify,
    index.index,
    search.search,
    enrich.enrich,
    search.rewrite,
    search.genres,
    train.train,
    train.extend,
    evaluate.evaluate,
    label.label,
    serve.serve,
):
    # A query may begin with a minus: -genre:product.
    settings = {"ignore_unknown_options": command is search.search}
    app.command(context_settings=settings)(with_groups(command))
app.add_typer(plugins.app, name="plugins")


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
