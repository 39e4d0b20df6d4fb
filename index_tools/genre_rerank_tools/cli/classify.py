"""The `classify` command."""

from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from typer import Option

from genre_rerank import Explanation, GenreModel, Page
from genre_rerank_tools import Entry
from genre_rerank_tools.cli.options import AsJson, Sources, Work, entries_of
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import plain, print_json
from genre_rerank_tools.interface.replies import classification
from genre_rerank_tools.sources.reading import count_entries
from genre_rerank_tools.workers.classifier import as_result
from genre_rerank_tools.workers.pool import Task
from genre_rerank_tools.workers.tasks import Verdict, classify_entries, judge


def classify(
    sources: Sources,
    work: Work,
    explain: Annotated[bool, Option("--explain", help="Show what drove each genre.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give each page its genre."""
    entries = entries_of(sources)
    task: Task[GenreModel, Entry, Any] = (
        partial(judge, explain=True) if explain else classify_entries
    )
    with work.classifier() as classifier, Tally(lambda: count_entries(sources)) as tally:
        for entry, outcome in classifier.map(task, tally.without_skips(entries)):
            verdict = outcome if isinstance(outcome, Verdict) else Verdict(as_result(outcome))
            tally.count(entry.page.id, verdict.result)
            (_print_json if as_json else _print_text)(entry.page, verdict)
    tally.finish()


def _print_json(page: Page, verdict: Verdict) -> None:
    why = {"explanation": asdict(verdict.explanation)} if verdict.explanation else {}
    print_json(classification(page, verdict.result) | why)


def _print_text(page: Page, verdict: Verdict) -> None:
    result, why = verdict.result, verdict.explanation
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
