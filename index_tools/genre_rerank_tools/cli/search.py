"""The commands that read an index: `search`, `rewrite` and `genres`."""

import json
import sys
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from genre_rerank import GenreModel, Palette, PreferenceError
from genre_rerank_tools import Hit, Results
from genre_rerank_tools.cli.options import AsJson, FieldNames, ModelFile, Target, Wish
from genre_rerank_tools.cli.terminal import bold, plain, print_json, print_table
from genre_rerank_tools.replies import palette_description
from genre_rerank_tools.sources.tables import read_text


def search(
    query: Annotated[str, Argument(help='Words, "phrases", genre:forum, -genre:product.')],
    wish: Wish,
    target: Target,
    names: FieldNames,
    size: Annotated[int, Option(help="Hits on a page.")] = 10,
    page: Annotated[int, Option(help="Which page, from 1.")] = 1,
    group: Annotated[bool, Option("--group", help="Show the best hits of each genre.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Split scores into topic and genre.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Search by topic and genre."""
    index, preference = target.open(names), wish.preference()
    results = index.search(query, preference, size=size, page=page)
    groups = index.groups(query, preference, size=size, page=page) if group else {}
    if as_json:
        grouped = {genre: asdict(each)["hits"] for genre, each in groups.items()}
        print_json(asdict(results) | ({"groups": grouped} if group else {}))
        return
    for genre, shown in (groups if group else {"": results}).items():
        if genre:
            typer.echo(bold(f"== {genre} ({shown.total:,})") + "\n")
        for rank, hit in enumerate(shown.hits, size * (page - 1) + 1):
            _print_hit(rank, hit, explain)
    print(_summary(results))


def _print_hit(rank: int, hit: Hit, explain: bool) -> None:
    genre = f"{'|'.join(hit.genres)} {hit.scores[hit.genre]:.2f}" if hit.genre else "no genre"
    edges = [0, *(edge for mark in hit.marks for edge in mark), len(hit.snippet)]
    pieces = (hit.snippet[start:stop] for start, stop in pairwise(edges))
    snippet = "".join(bold(piece) if i % 2 else plain(piece) for i, piece in enumerate(pieces))
    lines = [f"{bold(hit.title or hit.id)}  [{plain(genre)}]", plain(hit.url or hit.id), snippet]
    if explain:
        lines.append(f"score {hit.score:.3f} = topic {hit.topical:.3f} x genre {hit.factor:.3f}")
    typer.echo(f"{rank:2}. " + "\n    ".join(filter(None, lines)) + "\n")


def _summary(results: Results) -> str:
    facets = ", ".join(f"{genre} {count:,}" for genre, count in results.facets.items())
    return plain(f"{results.total:,} found" + (f". By genre: {facets}" if facets else ""))


def rewrite(
    wish: Wish,
    target: Target,
    body: Annotated[Path, Argument(help="A file with a request body, or -.")] = Path("-"),
    model: ModelFile = None,
) -> None:
    """Print a request body rewritten to rank by genre too.

    The genres are checked against --index if it is given, and else against the model.
    """
    preference = wish.preference().replace(field=target.field).checked(_palette(target, model))
    with sys.stdin.buffer if body == Path("-") else body.open("rb") as file:
        text = read_text(file, str(body))
    try:
        request = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise PreferenceError(f"the request body is not valid JSON: {error}") from None
    print_json(preference.apply(request), indent=2)


def genres(target: Target, model: ModelFile = None, as_json: AsJson = False) -> None:
    """Describe the genres of the bundled model, of --model, or of --index."""
    palette = _palette(target, model)
    if as_json:
        print_json(palette_description(palette))
        return
    counts = target.open().search("", size=0).facets if target.index else None
    rows = [
        [
            genre,
            *([] if counts is None else [f"{counts.get(genre, 0):,}"]),
            palette.description(genre),
        ]
        for genre in palette.genres
    ]
    print_table(["genre", *([] if counts is None else ["pages"]), "meaning"], rows)


def _palette(target: Target, model: Path | None) -> Palette:
    return target.open().palette if target.index else GenreModel.load(model).palette
