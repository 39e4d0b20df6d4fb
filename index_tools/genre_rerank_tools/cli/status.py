"""The `status` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from genre_rerank import Palette
from genre_rerank_tools.cli.options import AsJson, FieldNames, PluginFiles, Target, use_plugins
from genre_rerank_tools.cli.terminal import plain, print_json
from genre_rerank_tools.enriching import api
from genre_rerank_tools.enriching.counts import Status


def status(
    target: Target,
    names: FieldNames,
    model: Annotated[
        Path | None, Option(help="Count against this model.  [default: the index's own]")
    ] = None,
    plugin: PluginFiles = None,
    tolerance: Annotated[
        float, Option(min=0, max=100, metavar="PERCENT", help="How many may be behind.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Count an index's documents by genre and by model.

    Exits with 1 if any are behind: unscored, failed or out of date.
    """
    use_plugins(plugin)
    index = target.open(names)
    found = api.status(index, model)
    if as_json:
        print_json(vars(found) | {"behind": found.behind})
    else:
        _report(found, index.palette if found.subgenres else None)
    if 100 * found.behind > tolerance * found.documents:
        raise typer.Exit(1)


def _report(found: Status, palette: Palette | None) -> None:
    def line(count: int, name: str) -> None:
        print(plain(f"{count:>11,} {count / max(found.documents, 1):7.1%}  {name}"))

    print(f"documents: {found.documents:,}")
    line(found.documents - found.behind, "up to date")
    line(found.out_of_date, "out of date")
    line(found.unscored, "unscored")
    line(found.failed, "failed")
    print("by model:")
    for model, count in found.models.most_common():
        line(count, f"{model} (current)" if model == found.model else model)
    print("by genre:")
    for genre, count in found.genres.most_common():
        line(count, genre)
        for subgenre, members in found.subgenres.most_common():
            if palette and palette.genre_of(subgenre) == genre:
                line(members, f"  {subgenre}")
    if found.no_genre:
        line(found.no_genre, "(no genre)")
