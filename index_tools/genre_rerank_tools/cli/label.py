"""The `label` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from genre_rerank_tools import Entry, SourceError
from genre_rerank_tools.cli.options import FieldNames, OptionalSources, Target, Work, entries_of
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import counted, say
from genre_rerank_tools.review.choosing import Candidate, guess, most_worth_labelling
from genre_rerank_tools.review.sheet import pages_folder, write_sheet
from genre_rerank_tools.sources.reading import count_entries


def label(
    out: Annotated[Path, Option(help="The CSV to write.")],
    work: Work,
    target: Target,
    names: FieldNames,
    sources: OptionalSources = None,
    size: Annotated[int, Option(min=1, help="How many pages.")] = 100,
) -> None:
    """Write a sheet of the pages most worth labelling, from sources or from an index."""
    if out.exists():
        raise SourceError(f"{out} exists and may hold your labels; name a new file")
    if pages_folder(out).exists():
        raise SourceError(f"{pages_folder(out)} holds another sheet's pages; name a new file")
    if not out.parent.is_dir():
        raise SourceError(f"there is no folder {out.parent}")
    entries = entries_of(sources) if sources else map(Entry, target.open(names).pages())
    tally = Tally(lambda: count_entries(sources) if sources else None)

    def candidates() -> Iterator[Candidate]:
        guesses = classifier.map(guess, tally.readable(entries))
        for entry, guessed in tally.without_failures(guesses):
            tally.count(entry.page.id, guessed.result)
            if candidate := Candidate.of(entry, guessed, classifier.palette):
                yield candidate

    with work.classifier() as classifier, tally:
        chosen = most_worth_labelling(candidates(), size)
    write_sheet(out, chosen)
    say(f"wrote {counted(len(chosen), 'page')} to {out}")
    say("write a genre or a subgenre in its `genre` column, then give it to `extend` or `train`")
    tally.finish()
