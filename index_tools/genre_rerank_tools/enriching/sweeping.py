"""Updates the documents of some pages, in a live index.

The index itself is the checkpoint: a page is due until its updates have landed. Each update names
the version that it read, so it can never undo another writer's work.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from genre_rerank import Result
from genre_rerank_tools.engines.server.bulk import Write, write_all
from genre_rerank_tools.engines.server.connection import Json, ServerError
from genre_rerank_tools.enriching.census import Chunks, Record
from genre_rerank_tools.enriching.fetching import Fetched, Fetcher, address_of
from genre_rerank_tools.enriching.survey import Survey

MAX_PASSES = 10
DELETED = "deleted meanwhile"


class Outcome(NamedTuple):
    id: str
    result: Result
    skipped: str | None = None
    """Why there was nothing to write."""


class Update(NamedTuple):
    document: Fetched
    result: Result
    body: Json | None
    """None if the document is to be left as it is."""
    skipped: str | None = None


Updater: TypeAlias = Callable[[Iterable[list[Fetched]]], Iterable[Update]]
_CHANGED = Result(error="it keeps changing; run again", failed=True)


class Sweep:
    def __init__(self, survey: Survey, updater: Updater, rate: float | None = None) -> None:
        """`rate` is the most documents a second."""
        self._survey, self._updater, self._rate = survey, updater, rate
        self._batch = min(survey.batch, int(rate / 10) + 1) if rate else survey.batch
        self._unwritten: deque[tuple[Fetched, Outcome]] = deque()

    def run(self, pages: Iterable[Chunks]) -> Iterator[Outcome]:
        """One outcome for each document. A page that another writer changes is done again."""
        owed: dict[Record, Chunks] = {}
        for document, outcome in self._pass(pages):
            if outcome.result is _CHANGED:
                owed[document.record] = document.page
            else:
                yield outcome
        for _ in range(1, MAX_PASSES):
            again = {page[0]: page for page in owed.values()}
            for document, outcome in self._pass(again.values()) if again else ():
                if outcome.result is not _CHANGED and document.record in owed:
                    del owed[document.record]
                    yield outcome
        yield from (Outcome(record.name, _CHANGED) for record in owed)

    def _pass(self, pages: Iterable[Chunks]) -> Iterator[tuple[Fetched, Outcome]]:
        fetched = Fetcher(self._survey, self._batch)(pages)
        writes = self._writes(self._updater(self._present(fetched)))
        for update, error in write_all(self._survey.connection, writes, self._batch):
            yield update.document, _outcome(update, error)
            yield from self._drain()
        yield from self._drain()

    def _present(self, pages: Iterable[list[Fetched]]) -> Iterator[list[Fetched]]:
        for page in pages:
            for gone in (document for document in page if document.seq_no is None):
                self._leave(gone, Result(), DELETED)
            if left := [document for document in page if document.seq_no is not None]:
                yield left

    def _writes(self, updates: Iterable[Update]) -> Iterator[Write[Update]]:
        start = time.monotonic()
        for number, update in enumerate(updates):
            document = update.document
            if self._rate:
                time.sleep(max(0, start + number / self._rate - time.monotonic()))
            if update.body is None:
                self._leave(document, update.result, update.skipped)
            elif document.altered is not None:
                harm = f"an update would alter its number {document.altered}"
                self._leave(document, Result(error=f"{harm}; store it as a string", failed=True))
            else:
                version = {"if_seq_no": document.seq_no, "if_primary_term": document.primary_term}
                yield Write(update, {"update": address_of(document.record) | version}, update.body)

    def _leave(self, document: Fetched, result: Result, skipped: str | None = None) -> None:
        self._unwritten.append((document, Outcome(document.record.name, result, skipped)))

    def _drain(self) -> Iterator[tuple[Fetched, Outcome]]:
        while self._unwritten:
            yield self._unwritten.popleft()


def _outcome(update: Update, error: ServerError | None) -> Outcome:
    name = update.document.record.name
    if error is None:
        return Outcome(name, update.result)
    if error.status == 404:
        return Outcome(name, Result(), DELETED)
    return Outcome(name, _CHANGED if error.status == 409 else Result.of_error(error))
