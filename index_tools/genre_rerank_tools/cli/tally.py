"""The progress bar, the closing count and the exit code of a batch."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self, TypeVar

import typer

from genre_rerank import GenreRerankError, Result
from genre_rerank_tools import Entry
from genre_rerank_tools.cli.terminal import counted, say

if TYPE_CHECKING:
    from rich.progress import Progress

Outcome = TypeVar("Outcome")


class Tally:
    """Each failure is named as it happens. Skips are counted by reason, as a crawl has millions."""

    def __init__(self, total: Callable[[], int | None], noun: str = "page") -> None:
        self.done = self.unjudged = self.failed = 0
        self._skipped = Counter[str]()
        self._examples: dict[str, str] = {}
        self._total, self._noun = total, noun
        self._advance: Callable[[], None] = lambda: None
        self._bar = ExitStack()
        self._start = time.monotonic()

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            bar = self._bar.enter_context(_progress_bar())
            task = bar.add_task("", total=self._total())
            self._advance = lambda: bar.advance(task)
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.close()

    def count(self, name: str, result: Result) -> None:
        self._advance()
        if result.failed:
            self.failed += 1
            say(f"failed: {name}: {result.error}")
        else:
            self.done += 1
            self.unjudged += bool(result.error)

    def fail(self, name: str, error: object) -> None:
        self.count(name, Result(error=str(error), failed=True))

    def skip(self, name: str, reason: str) -> None:
        self._advance()
        self._skipped[reason] += 1
        self._examples.setdefault(reason, name)

    def revise(self, name: str, result: Result) -> None:
        """For a page that was counted as done when it was read."""
        self.done -= 1
        self.count(name, result)

    def without_skips(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if entry.skipped:
                self.skip(entry.page.id, entry.skipped)
            else:
                yield entry

    def readable(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in self.without_skips(entries):
            if entry.failed:
                self.fail(entry.page.id, entry.failed)
            else:
                yield entry

    def without_failures(
        self, outcomes: Iterable[tuple[Entry, Outcome | GenreRerankError]]
    ) -> Iterator[tuple[Entry, Outcome]]:
        for entry, outcome in outcomes:
            if isinstance(outcome, GenreRerankError):
                self.fail(entry.page.id, outcome)
            else:
                yield entry, outcome

    def finish(self, may_be_empty: bool = False) -> None:
        """Print the closing count, and exit with 1 if some failed or 2 if none was done."""
        for reason, count in self._skipped.most_common():
            say(f"skipped {count:,}: {reason}, such as {self._examples[reason]}")
        unjudged = f" ({self.unjudged:,} with no genre)" if self.unjudged else ""
        say(
            f"{counted(self.done, self._noun)} done{unjudged}, {self._skipped.total():,} skipped, "
            f"{self.failed:,} failed, in {time.monotonic() - self._start:.1f} s"
        )
        if not self.done and (self.failed or not may_be_empty):
            raise typer.Exit(2)
        raise typer.Exit(1 if self.failed else 0)


def _progress_bar() -> "Progress":
    from rich import console, progress

    return progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # so that results are printed above the bar
    )
