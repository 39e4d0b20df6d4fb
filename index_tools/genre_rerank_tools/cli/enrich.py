"""The `enrich` command."""

import re
import time
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from typer import Option

from genre_rerank import palette_in
from genre_rerank_tools import Classifier, EngineError
from genre_rerank_tools.cli.options import FieldNames, Target, Work
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import plain, say

if TYPE_CHECKING:
    from genre_rerank_tools.engines.server.backfill import Backfill
    from genre_rerank_tools.engines.server.sweeping import Outcome


def enrich(
    target: Target,
    names: FieldNames,
    work: Work,
    dry_run: Annotated[bool, Option("--dry-run", help="Write nothing; report.")] = False,
    rate: Annotated[float | None, Option(min=0.1, help="The most documents a second.")] = None,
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
    """Add genre scores to an index on a server, in place. A rerun does only what is left."""
    from genre_rerank_tools.engines.server.backfill import EVERYTHING, Backfill
    from genre_rerank_tools.engines.server.index import ServerIndex

    index = target.open(names)
    if not isinstance(index, ServerIndex):
        raise EngineError("enrich needs a server's index: --index http://localhost:9200/pages")
    backfill = Backfill(index, rate, _slice(part), external_versions)
    if remove and dry_run:
        print(f"documents to take the genre field out of: {backfill.count(backfill.scored()):,}")
    elif remove:
        _follow(backfill.remove(), backfill.count(backfill.scored()))
    else:
        backfill.survey.require_content(index)
        with work.classifier() as classifier:
            model, mappings = classifier.model, backfill.survey.mappings
            if not replace_palette:
                index.require_palette(mappings, model.palette)
            due = backfill.count(EVERYTHING if force else backfill.unscored(model.id))
            if not any(palette_in(mapping, index.field) for mapping in mappings.values()):
                say("note: an update takes a `_version`; if you set those, enrich at ingest")
            if dry_run:
                _report(backfill, classifier, due)
            else:
                _follow(backfill.enrich(classifier, force), due)


def _slice(text: str) -> tuple[int, int]:
    """Parts may be counted from 0 or from 1: part 0 is part N."""
    match = re.fullmatch(r"(\d+)/(\d+)", text.strip())
    if not match or not max(int(match[1]), 1) <= int(match[2]) <= 1024:
        raise EngineError(f"--slice takes I/N, such as 2/4, with N at most 1024; not {text!r}")
    return int(match[1]) % int(match[2]), int(match[2])


def _follow(outcomes: Iterable["Outcome"], total: int) -> None:
    with Tally(lambda: total, "document") as tally:
        for outcome in outcomes:
            if outcome.deleted:
                tally.skip(outcome.id, "deleted meanwhile")
            else:
                tally.count(outcome.id, outcome.result)
    tally.finish(may_be_empty=True)


def _report(backfill: "Backfill", classifier: Classifier, due: int) -> None:
    sample = backfill.survey.sample
    results = [update.result for update in backfill.classify(classifier, sample)]
    start = time.monotonic()  # again, now that every worker is up
    timed = sum(1 for _ in backfill.classify(classifier, sample * len(classifier)))
    rate = min(max(timed, 1) / (time.monotonic() - start + 1e-3), backfill.rate or 1e9)
    genres = Counter(result.genre or f"no genre ({result.error})" for result in results)
    for part, paths in backfill.survey.found.items():
        print(plain(f"{part} field: {', '.join(paths) or 'none'}"))
    print(f"genres in a sample of {len(sample)}:")
    for genre, count in genres.most_common():
        print(plain(f"  {count / len(sample):4.0%} {genre}"))
    print(f"documents to score: {due:,}")
    print(f"expected time: {due / rate / 60:.1f} minutes, if the server takes {rate:,.0f} a second")
    print("nothing was written")
