"""The labelled pages that `train`, `extend` and `evaluate` read."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from genre_rerank import Featurizer, GenreRerankError, Result
from genre_rerank_tools import Entry, SourceError
from genre_rerank_tools.cli.options import Work, entries_of
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.sources.url_patterns import read_patterns

if TYPE_CHECKING:
    from genre_rerank.learning import Batch, Corpus, Sampler, Samples

PatternFile = Annotated[
    Path | None, Option("--patterns", help="Label by URL, with lines like: */recipes/* recipe")
]


def labelled_entries(sources: list[str], patterns: Path | None) -> tuple[list[Entry], Tally]:
    """The entries that have a label, counted as done. The tally holds the rest."""
    entries: Iterable[Entry] = entries_of(sources)
    if patterns:
        entries = _labelled_by(patterns, entries)
    labelled, tally = [], Tally(lambda: None)
    for entry in tally.readable(entries):
        if entry.genres or entry.subgenres:
            labelled.append(entry)
            tally.count(entry.page.id, Result())
        else:
            tally.skip(
                entry.page.id, "no pattern matches its URL" if patterns else "no genre is given"
            )
    if not labelled:
        raise SourceError(
            "no page has a label: give a CSV with a `genre` column, a folder with a subfolder "
            "for each genre, or --patterns that match the pages' URLs"
        )
    return labelled, tally


def corpus_of(entries: Iterable[Entry], work: Work) -> "Corpus":
    """Its pages are loaded, parsed and featurized in the workers, and never in this process."""
    from genre_rerank.learning import Corpus, Example
    from genre_rerank_tools.workers.sampling import in_workers

    def spread(
        sampler: "Sampler", featurizers: Sequence[Featurizer], batches: list["Batch"]
    ) -> Iterable["Samples | GenreRerankError"]:
        from rich.console import Console
        from rich.progress import track

        outcomes = in_workers(sampler, featurizers, batches, work.workers, work.time_limit)
        console, hidden = Console(stderr=True), not sys.stderr.isatty()
        return track(
            outcomes, "reading", len(batches), console=console, transient=True, disable=hidden
        )

    examples = (
        Example(e.page, e.genres or e.subgenres, e.site, e.subgenres, e.also, e.load)
        for e in entries
    )
    return Corpus(examples, spread)


def _labelled_by(patterns: Path, entries: Iterable[Entry]) -> Iterator[Entry]:
    rules = read_patterns(patterns)
    for entry in entries:
        rule = rules.first_for(entry.page.url)
        genres = tuple(genre.strip() for genre in rule.label.split("|")) if rule else ()
        yield replace(entry, genres=genres, subgenres=(), also=())
