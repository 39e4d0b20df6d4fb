"""The `search` command."""

import re
from dataclasses import asdict
from itertools import pairwise
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from genre_rerank_tools import Hit, Results
from genre_rerank_tools.cli.options import AsJson, FieldNames, Infer, Target
from genre_rerank_tools.cli.terminal import bold, plain, print_json
from genre_rerank_tools.interface.options import PreferenceOptions

_LOOKS_LIKE_A_QUERY = re.compile(r"-[^-]|--[^=\s]*\s")


class Parser(TyperCommand):
    """A query may begin with a minus, as `-genre:product` does, but `--explian` is a mistake."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        masked = ["query" if _LOOKS_LIKE_A_QUERY.match(each) else each for each in args]
        self.make_parser(ctx).parse_args(masked)  # raises at an unknown option
        ctx.ignore_unknown_options = True
        return super().parse_args(ctx, args)


def search(
    query: Annotated[str, Argument(help='Words, "phrases", -word, genre:forum, -genre:product.')],
    options: PreferenceOptions,
    target: Target,
    names: FieldNames,
    infer: Infer = False,
    size: Annotated[int, Option(help="Hits on a page.")] = 10,
    page: Annotated[int, Option(help="Which page, from 1.")] = 1,
    collapse: Annotated[
        bool, Option("--collapse", help="Show one hit for each URL, in an index of chunks.")
    ] = False,
    group: Annotated[bool, Option("--group", help="Show the best hits of each genre.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Split scores into topic and genre.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Search by topic and genre."""
    index, preference = target.open(names), options.preference()
    how: dict[str, Any] = {"size": size, "page": page, "infer": infer, "collapse": collapse}
    results = index.search(query, preference, **how)
    groups = index.groups(query, preference, **how) if group else {}
    if as_json:
        grouped = {genre: asdict(each)["hits"] for genre, each in groups.items()}
        print_json(asdict(results) | ({"groups": grouped} if group else {}))
        return
    if results.inferred:
        print(plain(results.inferred), end="\n\n")
    first_rank = size * (page - 1) + 1
    if group:
        for genre, members in groups.items():
            typer.echo(_heading(members, genre) + "\n")
            _print_hits(members, first_rank, explain)
    else:
        _print_hits(results, first_rank, explain)
    print(plain(_summary(results)))


def _print_hits(results: Results, first_rank: int, explain: bool) -> None:
    for rank, hit in enumerate(results.hits, first_rank):
        _print_hit(rank, hit, _explanation(hit, results) if explain else "")


def _print_hit(rank: int, hit: Hit, explanation: str) -> None:
    edges = [0, *(edge for mark in hit.marks for edge in mark), len(hit.snippet)]
    pieces = (hit.snippet[start:stop] for start, stop in pairwise(edges))
    snippet = "".join(bold(piece) if i % 2 else plain(piece) for i, piece in enumerate(pieces))
    heading = f"{bold(hit.title or hit.id)}  [{plain(_genre(hit))}]"
    lines = [heading, plain(hit.url or hit.id), snippet, plain(explanation)]
    typer.echo(f"{rank:2}. " + "\n    ".join(filter(None, lines)) + "\n")


def _genre(hit: Hit) -> str:
    """`forum 0.97 > question 0.85`, with each level's probability."""
    levels = [names for names in (hit.genres, hit.subgenres) if names]
    shown = (f"{'|'.join(names)} {hit.scores.get(names[0], 0):.2f}" for names in levels)
    return " > ".join(shown) or "no genre"


def _explanation(hit: Hit, results: Results) -> str:
    product = f"score {hit.score:.3f} = topic {hit.topical:.3f} x genre {hit.factor:.3f}"
    weighed = (*results.preference.prefer, *results.preference.avoid)
    causes = ", ".join(f"P({genre}) = {hit.scores.get(genre, 0):.2f}" for genre in weighed)
    return f"{product}, from {causes}" if causes else product


def _heading(group: Results, genre: str) -> str:
    subgenres = group.subgenre_facets.get(genre, {})
    admitted = {name: n for name, n in subgenres.items() if group.preference.admits([genre, name])}
    heading = bold(f"== {genre} ({group.total:,})")
    return f"{heading}: {plain(_counts(admitted))}" if admitted else heading


def _summary(results: Results) -> str:
    def facet(genre: str) -> str:
        subgenres = results.subgenre_facets.get(genre)
        count = f"{genre} {results.facets[genre]:,}"
        return f"{count} ({_counts(subgenres)})" if subgenres else count

    found, facets = f"{results.total:,} found", ", ".join(map(facet, results.facets))
    return f"{found}. By genre: {facets}" if facets else found


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
