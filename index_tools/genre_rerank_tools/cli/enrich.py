"""The `enrich` command."""

import math
import re
import sys
from collections import Counter
from typing import Annotated

from typer import Option

from genre_rerank_tools import EngineError
from genre_rerank_tools.cli.options import FieldNames, Target, Work
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import counted, plain, say
from genre_rerank_tools.enriching.backfill import Backfill
from genre_rerank_tools.enriching.job import Job
from genre_rerank_tools.enriching.removal import Removal
from genre_rerank_tools.enriching.settings import Settings


def enrich(
    target: Target,
    names: FieldNames,
    work: Work,
    dry_run: Annotated[bool, Option("--dry-run", help="Write nothing; report.")] = False,
    rate: Annotated[float | None, Option(min=0.1, help="The most updates a second.")] = None,
    part: Annotated[str, Option("--slice", metavar="I/N", help="Do part I of N.")] = "1/1",
    force: Annotated[bool, Option("--force", help="Score every document again.")] = False,
    remove: Annotated[bool, Option("--remove", help="Take the genre field out.")] = False,
    replace_palette: Annotated[
        bool, Option("--replace-palette", help="Move to a model with other genres.")
    ] = False,
    external_versions: Annotated[
        bool, Option("--external-versions", help="Go on although the index has them.")
    ] = False,
) -> None:
    """Add genre scores to an index on a server, in place. A rerun does only what is left.

    An index keeps the model and the field names that it was last given. `--model bundled` moves
    it back to the bundled model.
    """
    settings = Settings(
        rate=rate,
        slice=_slice(part),
        force=force,
        replace_palette=replace_palette,
        external_versions=external_versions,
        dry_run=dry_run,
        workers=work.workers,
        time_limit=work.time_limit,
    )
    index = target.open(names)
    job = Removal(index, settings) if remove else Backfill(index, work.model, settings)
    if not remove and not job.survey.note("format"):
        say("note: an update takes a `_version`; if you set those, enrich at ingest")
    if not dry_run:
        _follow(job)
        return
    with job:
        if isinstance(job, Backfill):
            _report(job)
        else:
            print(f"documents to take the genre field out of: {job.due:,}")


def _slice(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())):
        raise EngineError(f"--slice takes I/N, such as 2/4; not {text!r}")
    return int(match[1]), int(match[2])


def _follow(job: Job) -> None:
    tally = Tally(lambda: job.due, "document")
    if sys.stderr.isatty():
        say("reading the index to see what is due")
    with job, tally:
        for outcome in job.run():
            if outcome.skipped:
                tally.skip(outcome.id, outcome.skipped)
            else:
                tally.count(outcome.id, outcome.result)
    tally.finish(may_be_empty=True)


def _report(backfill: Backfill) -> None:
    results, speed = backfill.trial()
    rate = min(speed, backfill.settings.rate or speed)
    genres = Counter(result.genre or f"no genre ({result.error})" for result in results)
    for part, paths in backfill.survey.found.items():
        print(plain(f"{part} field: {', '.join(paths) or 'none'}"))
    print(plain(f"model: {backfill.model.file or 'bundled'} ({backfill.model.id})"))
    print(f"genres in a sample of {len(results):,}:")
    for genre, count in genres.most_common():
        print(plain(f"  {count / len(results):4.0%} {genre}"))
    print(f"documents to score: {backfill.due:,}")
    duration = _duration(backfill.due / rate)
    print(f"expected time: {duration}, if the server takes {rate:,.0f} a second")
    print("nothing was written")


def _duration(seconds: float) -> str:
    if seconds < 120:
        return counted(math.ceil(seconds), "second")
    return counted(round(seconds / 60), "minute")
