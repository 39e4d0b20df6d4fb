"""The `index` command."""

from functools import partial
from typing import Annotated

import typer
from typer import Option

from genre_rerank import Result
from genre_rerank_tools import Index, PageReport, SourceError, index_pages, remove_pages
from genre_rerank_tools.cli.options import OptionalSources, Target, Work, entries_of, many
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import counted, say
from genre_rerank_tools.sources.reading import count_entries


def index(
    target: Target,
    work: Work,
    sources: OptionalSources = None,
    main_text: Annotated[
        bool, Option("--main-text", help="Store trafilatura's main text: cleaner, far slower.")
    ] = False,
    analyzer: Annotated[
        str | None, Option(help="For a new index: a language, or standard.  [default: english]")
    ] = None,
    sync: Annotated[
        bool, Option("--sync", help="Also remove the pages that the folders no longer hold.")
    ] = False,
    remove: Annotated[
        list[str] | None, many("ID", "Remove this page, by its id, URL or path.")
    ] = None,
) -> None:
    """Classify pages and add them to an index, where a page indexed again replaces itself."""
    if remove and not (sources or sync):
        raise typer.Exit(_remove(target.open(), remove))
    if remove or not sources:
        raise SourceError("name either the sources to index, or pages to --remove")
    entries_of(sources)  # refuses sources that are all missing, before an index is made
    opened = target.open(analyzer=analyzer)
    with work.classifier() as classifier, Tally(lambda: count_entries(sources)) as tally:
        report = partial(_report, tally)
        index_pages(
            opened, sources, classifier=classifier, main_text=main_text, sync=sync, report=report
        )
    tally.finish()


def _report(tally: Tally, page: PageReport) -> None:
    match page.status:
        case "done":
            tally.count(page.id, Result(error=page.reason or None))
        case "failed":
            tally.fail(page.id, page.reason)
        case "skipped":
            tally.skip(page.id, page.reason)
        case "replaced":
            say(f"replaced: {page.id}: {page.reason}")
            tally.skip(page.id, "replaced by a later version")
        case "removed":
            say(f"removed: {page.id}")


def _remove(index: Index, ids: list[str]) -> int:
    """The exit code."""
    summary = remove_pages(index, ids)
    for page in summary.failed:
        say(f"failed: {page.id}: {page.reason}")
    say(f"{counted(len(summary.removed), 'page')} removed, {len(summary.failed):,} failed")
    if not summary.failed:
        return 0
    return 1 if summary.removed else 2
