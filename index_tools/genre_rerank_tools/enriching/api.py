"""What `enrich` and `status` do on the command line, for Python programs."""

from dataclasses import dataclass, field
from typing import Any

from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.enriching.backfill import Backfill
from genre_rerank_tools.enriching.counts import Status
from genre_rerank_tools.enriching.job import Job
from genre_rerank_tools.enriching.models import ModelName
from genre_rerank_tools.enriching.removal import Removal
from genre_rerank_tools.enriching.reporting import status_of
from genre_rerank_tools.enriching.settings import Settings


@dataclass
class Summary:
    due: int
    """How many documents needed an update."""
    done: int = 0
    skipped: int = 0
    failures: dict[str, str] = field(default_factory=dict)
    """Why each document failed, by its id."""


def enrich(index: Index, model: ModelName | None = None, **options: Any) -> Summary:
    """Add genre scores to an index on a server, in place. A rerun does only what is left.

    `model` is a file or "bundled"; by default the index keeps its own. `Settings` has the options.
    """
    return _run(Backfill(index, model, Settings(**options)))


def remove_genres(index: Index, **options: Any) -> Summary:
    """Take the genre field out of an index on a server."""
    return _run(Removal(index, Settings(**options)))


def status(index: Index, model: ModelName | None = None) -> Status:
    """Count the documents of any index, against its own model or the one given."""
    return status_of(index, model)


def _run(job: Job) -> Summary:
    with job:
        summary = Summary(job.due)
        for outcome in () if job.settings.dry_run else job.run():
            if outcome.skipped:
                summary.skipped += 1
            elif outcome.result.failed:
                summary.failures[outcome.id] = outcome.result.error or ""
            else:
                summary.done += 1
    return summary
