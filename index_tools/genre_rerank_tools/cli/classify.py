"""The `classify` command."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

from typer import Option

from genre_rerank import Page, Result
from genre_rerank_tools.cli.options import AsJson, Sources, Work, entries_of
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import plain, print_json
from genre_rerank_tools.interface.replies import classification
from genre_rerank_tools.sources.reading import count_entries
from genre_rerank_tools.workers.tasks import Verdict, judge


def classify(
    sources: Sources,
    work: Work,
    explain: Annotated[bool, Option("--explain", help="Show what drove each genre.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give each page its genre."""
    entries, task = entries_of(sources), partial(judge, explain=explain)
    with work.classifier() as classifier, Tally(lambda: count_entries(sources)) as tally:
        for entry, outcome in classifier.map(task, tally.without_skips(entries)):
            verdict = outcome if isinstance(outcome, Verdict) else Verdict(Result.of_error(outcome))
            tally.count(entry.page.id, verdict.result)
            (_print_json if as_json else _print_text)(entry.page, verdict)
    tally.finish()


def _print_json(page: Page, verdict: Verdict) -> None:
    why = {"explanation": asdict(verdict.explanation)} if verdict.explanation else {}
    print_json(classification(page, verdict.result) | why)


def _print_text(page: Page, verdict: Verdict) -> None:
    result, why = verdict.result, verdict.explanation
    if result.genre:
        print(plain(f"{'|'.join(result.genres):14} {result.scores[result.genre]:.2f}  {page.id}"))
    elif not result.failed:
        print(plain(f"{'-':20} {page.id} ({result.error})"))
    if why:
        for name, lift in why.featurizers.items():
            print(plain(f"    {lift:+.2f} {name:12} {', '.join(map(repr, why.features[name]))}"))
