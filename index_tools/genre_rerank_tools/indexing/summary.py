"""What became of the pages of one run."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class PageReport(NamedTuple):
    id: str
    status: Literal["done", "skipped", "failed", "replaced", "removed"]
    reason: str = ""
    """For a page that is done, why it has no genre."""


@dataclass
class IndexSummary:
    done: int = 0
    """How many pages were stored."""
    unjudged: int = 0
    """How many of those have no genre."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many entries were no pages, by reason."""
    failed: list[PageReport] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    """The ids that came again in this run with other content. The last version is stored."""
    removed: list[str] = field(default_factory=list)

    def add(self, page: PageReport) -> None:
        match page.status:
            case "done":
                self.done += 1
                self.unjudged += bool(page.reason)
            case "skipped":
                self.skipped[page.reason] += 1
            case "failed":
                self.failed.append(page)
            case "replaced":
                self.replaced.append(page.id)
            case "removed":
                self.removed.append(page.id)
