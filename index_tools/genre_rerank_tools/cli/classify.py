"""The `classify` command."""

from dataclasses import asdict
from typing import Annotated, Any

from typer import Option

from genre_rerank import Explanation, GenreModel, Page, Result
from genre_rerank_tools import Entry
from genre_rerank_tools.cli.options import AsJson, Sources, Work, entries_of
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import plain, print_json
from genre_rerank_tools.interface.replies import classification
from genre_rerank_tools.sources.reading import count_entries
from genre_rerank_tools.workers.classifier import as_result
from genre_rerank_tools.workers.pool import Task
from genre_rerank_tools.workers.tasks import classify_entries, explain_entries


def classify(
    sources: Sources,
    work: Work,
    explain: Annotated[bool, Option("--explain", help="Show what drove each genre.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give each page its genre."""
    entries = entries_of(sources)
    task: Task[GenreModel, Entry, Any] = explain_entries if explain else classify_entries
    with work.classifier() as classifier, Tally(lambda: count_entries(sources)) as tally:
        for entry, outcome in classifier.map(task, tally.without_skips(entries)):
            result, why = outcome if isinstance(outcome, tuple) else (as_result(outcome), None)
            tally.count(entry.page.id, result)
            (_print_json if as_json else _print_text)(entry.page, result, why)
    tally.finish()


def _print_json(page: Page, result: Result, why: Explanation | None) -> None:
    print_json(classification(page, result) | ({"explanation": asdict(why)} if why else {}))


def _print_text(page: Page, result: Result, why: Explanation | None) -> None:
    if result.genre:
        name = "/".join(filter(None, ["|".join(result.genres), "|".join(result.subgenres)]))
        print(plain(f"{name:20} {result.scores[result.genre]:.2f}  {page.id}"))
    elif not result.failed:
        print(plain(f"{'-':26} {page.id} ({result.error})"))
    if why:
        _print_explanation(why)


def _print_explanation(why: Explanation) -> None:
    if why.rule:
        print(plain(f"    by the rule {why.rule}"))
    if why.correction:
        print(plain(f"    drawn to the correction of {why.correction}"))
    for name, lift in why.featurizers.items():
        print(plain(f"    {lift:+.2f} {name:16} {', '.join(map(repr, why.features[name]))}"))
