"""What `enrich` and `status` do on the command line, for Python programs.

The work is imported on the first call, so that `classify` and `search` start without it.
"""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.enriching.counts import Status
from genre_rerank_tools.enriching.settings import Settings

if TYPE_CHECKING:
    from genre_rerank_tools.enriching.job import Job


@dataclass
class Summary:
    due: int
    """How many documents needed an update."""
    done: int = 0
    skipped: int = 0
    failures: dict[str, str] = field(default_factory=dict)
    """Why each document failed, by its id."""


def enrich(index: Index, model: str | os.PathLike[str] | None = None, **options: Any) -> Summary:
    """Add genre scores to an index on a server, in place. A rerun does only what is left.

    `model` is a file or "bundled"; by default the index keeps its own. `Settings` has the options.
    """
    from genre_rerank_tools.enriching.backfill import Backfill

    return _run(Backfill(index, model, Settings(**options)))


def remove_genres(index: Index, **options: Any) -> Summary:
    """Take the genre field out of an index on a server."""
    from genre_rerank_tools.enriching.removal import Removal

    return _run(Removal(index, Settings(**options)))


def status(index: Index, model: str | os.PathLike[str] | None = None) -> Status:
    """Count the documents of any index, against its own model or the one given."""
    from genre_rerank_tools.enriching.reporting import status_of

    return status_of(index, model)


def _run(job: "Job") -> Summary:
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
