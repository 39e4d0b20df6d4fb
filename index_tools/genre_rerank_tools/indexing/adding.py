"""From sources to an index: what the `index` command does."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from genre_rerank import GenreRerankError, Page
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.indexing.ids import stored_id
from genre_rerank_tools.indexing.ledger import Ledger
from genre_rerank_tools.indexing.preparing import prepare
from genre_rerank_tools.indexing.summary import IndexSummary, PageReport
from genre_rerank_tools.indexing.syncing import Sync
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.reading import read_sources
from genre_rerank_tools.workers.classifier import Classifier

Source: TypeAlias = str | os.PathLike[str] | Page | Entry


def index_pages(
    index: Index,
    sources: Source | Iterable[Source],
    *,
    classifier: Classifier | None = None,
    main_text: bool = False,
    sync: bool = False,
    report: Callable[[PageReport], None] = lambda page: None,
) -> IndexSummary:
    """Classify pages and store them. A page that is indexed again replaces itself.

    A source is a `Page`, or anything that `read_sources` takes or gives. `classifier` defaults to
    the bundled model on all cores. `sync` also removes the pages that came from the folders among
    the sources and are no longer there. `report` is called for each page as it is dealt with.
    """
    if isinstance(sources, str | os.PathLike | Page | Entry):
        sources = [sources]
    if sync:
        sources = list(sources)
    run = _Run(index, report, Sync(sources) if sync else None)
    with nullcontext(classifier) if classifier else Classifier() as workers:
        run.write(_entries(sources), workers, main_text)
    run.remove_leftovers()
    return run.summary


def _entries(sources: Iterable[Source]) -> Iterator[Entry]:
    for source in sources:
        if isinstance(source, Page):
            yield Entry(source.replace(), raw_id=source.id)  # a parsed page cannot go to a worker
        elif isinstance(source, Entry):
            yield source
        else:
            yield from read_sources([source])


@dataclass
class _Run:
    index: Index
    report: Callable[[PageReport], None]
    sync: Sync | None
    summary: IndexSummary = field(default_factory=IndexSummary)
    ledger: Ledger = field(default_factory=Ledger)
    former_ids: dict[str, str] = field(default_factory=dict)
    """URLs as spelt, under which pages of format 1 were stored, each with its id today."""

    def write(self, entries: Iterable[Entry], classifier: Classifier, main_text: bool) -> None:
        prepared = classifier.map(partial(prepare, main_text=main_text), self._readable(entries))
        refusals = self.index.write(self._documents(prepared), classifier.model, self._written)
        refused = {refusal.id for refusal in refusals}
        self.former_ids = {old: new for old, new in self.former_ids.items() if new not in refused}

    def remove_leftovers(self) -> None:
        if doubles := [each for each in self.former_ids if each not in self.ledger]:
            self.index.remove(doubles)
        if self.sync and (stale := list(self.sync.stale_ids(self.index, self.ledger))):
            self.index.remove(stale)
            for page_id in stale:
                self._record(PageReport(Page(id=page_id).id, "removed"))

    def _readable(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if entry.failed:
                self._fail(entry, entry.failed)
            elif entry.skipped:
                self._skip(entry, entry.skipped)
            else:
                yield entry

    def _documents(
        self, prepared: Iterable[tuple[Entry, Document | GenreRerankError]]
    ) -> Iterator[Document]:
        for entry, outcome in prepared:
            if isinstance(outcome, GenreRerankError):
                self._fail(entry, str(outcome))
                continue
            document = replace(outcome, id=stored_id(entry, outcome))
            if entry.raw_id and entry.raw_id != document.id:
                self.former_ids[entry.raw_id.encode(errors="replace").decode()] = document.id
            if objection := self.ledger.enter(document):
                self._record(objection)
            else:
                yield document

    def _written(self, document: Document, refusal: str | None) -> None:
        self._record(self.ledger.report(document, refusal))

    def _fail(self, entry: Entry, reason: str) -> None:
        if self.sync:
            self.sync.note_failure(entry)
        self._record(PageReport(entry.page.id, "failed", reason))

    def _skip(self, entry: Entry, reason: str) -> None:
        if self.sync:
            self.sync.note_skip(entry)
        self._record(PageReport(entry.page.id, "skipped", reason))

    def _record(self, page: PageReport) -> None:
        self.summary.add(page)
        self.report(page)
