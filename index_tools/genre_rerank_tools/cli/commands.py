"""The list of commands. Each is imported only if it is wanted, so that the others start quickly."""

from collections.abc import Iterable
from importlib import import_module
from itertools import groupby
from typing import Any

import typer
from typer.core import TyperGroup

from genre_rerank_tools.cli.groups import with_groups

COMMANDS_BY_TASK = {
    "Start": ["demo", "classify", "genres"],
    "Add genres to an index": ["index", "enrich", "status"],
    "Search": ["search", "rewrite", "compare", "serve"],
    "Make the model your own": ["label", "extend", "train", "evaluate", "diff", "plugins"],
}
TASKS = {name: task for task, names in COMMANDS_BY_TASK.items() for name in names}
_MODULES = {"extend": "train"}  # any other command is in the module of its name


class ByTask(TyperGroup):
    """Lists the commands under their tasks. Typer does so only in help that is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task, names in groupby(self.commands, TASKS.__getitem__):
            rows = [(f"{name:8}", self.commands[name].get_short_help_str(100)) for name in names]
            with formatter.section(task):
                formatter.write_dl(rows)


def app_with(names: Iterable[str] = TASKS) -> typer.Typer:
    app = typer.Typer(
        cls=ByTask,
        help="Rank search results by the kind of page as well as its topic.",
        callback=lambda: None,  # or Typer would take a lone command for the whole program
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in names:
        module = import_module(f"{__package__}.{_MODULES.get(name, name)}")
        if subcommands := getattr(module, "app", None):
            app.add_typer(subcommands, name=name)
        else:
            app.command(cls=getattr(module, "Parser", None))(with_groups(getattr(module, name)))
    return app
