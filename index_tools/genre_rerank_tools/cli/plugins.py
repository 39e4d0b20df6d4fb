"""The `plugins` command."""

from typing import Annotated

import typer

from genre_rerank import Method, Registry
from genre_rerank_tools.cli.options import PluginFiles, use_plugins
from genre_rerank_tools.cli.terminal import print_table, say
from genre_rerank_tools.scaffold.writing import write_plugin

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def plugins(context: typer.Context, plugin: PluginFiles = None) -> None:
    """List the featurizers, learners and methods, or start a new plugin."""
    if context.invoked_subcommand:
        return
    use_plugins(plugin)
    registry, rows = Registry(), []
    for found in registry.registrations():
        about = found.item.description if isinstance(found.item, Method) else found.item.__doc__
        rows.append([found.kind, found.name, found.origin, (about or "").strip().split("\n")[0]])
    print_table(["kind", "name", "from", "what it is"], sorted(rows))
    for problem in registry.problems():
        say(f"warning: {problem}")


@app.command()
def new(name: Annotated[str, typer.Argument(help="The featurizer's name.")]) -> None:
    """Write an installable package with a working featurizer and its test, in ./NAME."""
    folder = write_plugin(name)
    say(f"wrote {folder}. Next: pip install -e ./{folder} && pytest {folder}")
