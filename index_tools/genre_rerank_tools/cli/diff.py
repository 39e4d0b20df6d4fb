"""The `diff` command."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from genre_rerank import ModelError
from genre_rerank_tools import Entry
from genre_rerank_tools.cli.options import (
    AsJson,
    FieldNames,
    OptionalSources,
    Target,
    Work,
    entries_of,
)
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import bold, counted, plain, print_json
from genre_rerank_tools.review.changes import Changes, Models, Moves, judge_with_both
from genre_rerank_tools.sources.reading import count_entries
from genre_rerank_tools.workers.pool import Pool

_NO_GENRE = "(no genre)"


def diff(
    work: Work,
    target: Target,
    names: FieldNames,
    sources: OptionalSources = None,
    against: Annotated[
        Path | None, Option(help="The model in use now.  [default: the bundled model]")
    ] = None,
    examples: Annotated[int, Option(min=0, help="How many pages to show for each change.")] = 3,
    limit: Annotated[int | None, Option(min=1, help="Read only this many pages.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show which pages --model would give another genre, from sources or from an index."""
    if work.model is None and against is None:
        raise ModelError("name the new model with --model, or the one in use with --against")
    entries = entries_of(sources) if sources else map(Entry, target.open(names).pages())
    tally = Tally(lambda: count_entries(sources) if sources and not limit else limit)
    pool = Pool(partial(Models.load, against, work.model), work.workers, work.time_limit)
    changes = Changes(examples)
    with pool, tally:
        outcomes = pool.map(judge_with_both, islice(tally.readable(entries), limit))
        for _, judged in tally.without_failures(outcomes):
            result = judged.old if judged.old.failed else judged.new
            tally.count(judged.page.id, result)
            if not result.failed:
                changes.add(judged)
    if as_json:
        print_json(_as_json(changes), indent=2)
    elif changes.pages:
        _print_moves(changes.genres, changes.pages, "another genre")
        if changes.subgenres.pages:
            print()
            _print_moves(changes.subgenres, changes.pages, "another subgenre of the same genre")
    tally.finish()


def _print_moves(moves: Moves, total: int, what: str) -> None:
    share = f"{moves.pages:,} of {counted(total, 'page')} ({moves.pages / total:.1%})"
    typer.echo(bold(f"{share} would get {what}."))
    for move in moves.commonest_first():
        print(plain(f"{move.pages:7,}  {move.old or _NO_GENRE} -> {move.new or _NO_GENRE}"))
        for page in move.examples:
            print(plain(f"{'':11}{page.url or page.id}  {page.title[:60]}").rstrip())


def _as_json(changes: Changes) -> dict[str, Any]:
    def listed(moves: Moves) -> list[dict[str, Any]]:
        return [
            {
                "from": move.old,
                "to": move.new,
                "pages": move.pages,
                "examples": [page._asdict() for page in move.examples],
            }
            for move in moves.commonest_first()
        ]

    return {
        "pages": changes.pages,
        "changed": changes.genres.pages,
        "changes": listed(changes.genres),
        "subgenre_changed": changes.subgenres.pages,
        "subgenre_changes": listed(changes.subgenres),
    }
