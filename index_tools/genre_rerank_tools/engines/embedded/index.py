"""The embedded engine as an `Index`."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from genre_rerank import GenreRerankError, Page
from genre_rerank_tools.engines.analysis import DEFAULT_ANALYZER, Analyzer
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.engines.embedded.errors import engine_errors
from genre_rerank_tools.engines.embedded.folder import locked, prepared
from genre_rerank_tools.engines.embedded.layout import Record
from genre_rerank_tools.engines.embedded.manifest import Manifest
from genre_rerank_tools.engines.embedded.reading import Reader
from genre_rerank_tools.engines.embedded.searching import EmbeddedSnapshot
from genre_rerank_tools.engines.embedded.writing import Writer
from genre_rerank_tools.engines.index import Index, Outcomes
from genre_rerank_tools.errors import NoIndex
from genre_rerank_tools.workers.classifier import ModelFacts

_PAUSES = (0.01, 0.1, 0.4)  # seconds


class EmbeddedIndex(Index):
    def __init__(self, folder: Path, field: str, analyzer: str | None) -> None:
        self.name, self.field = f"the index {folder}", field
        self._folder, self._analyzer = folder, analyzer
        self._last_reader: Reader | None = None

    def remove(self, ids: Iterable[str]) -> None:
        self._manifest()  # so that no folder is made where there is no index
        with engine_errors(self.name), locked(self._folder):
            old = self._manifest()
            manifest = prepared(self._folder, old, old.palette, old.analyzer)
            with Writer(self._folder, manifest) as writer:
                for page_id in ids:
                    writer.remove(page_id)

    def source_files(self) -> Iterator[tuple[str, str | None]]:
        return ((record.id, record.source_file) for record in self._records())

    def stored_fields(self) -> Iterator[dict[str, Any]]:
        """Each page's stored genre field."""
        return (record.genre for record in self._records())

    def pages(self) -> Iterator[Page]:
        return (record.page() for record in self._records())

    def page(self, page_id: str) -> Page | None:
        with engine_errors(self.name):
            record = self._reader().record_of(page_id)
        return record.page() if record else None

    def _snapshot(self) -> EmbeddedSnapshot:
        with engine_errors(self.name):
            return EmbeddedSnapshot(self._reader(), self.name)

    def _write(self, documents: Iterable[Document], model: ModelFacts) -> Outcomes:
        with ExitStack() as writing:
            with engine_errors(self.name):
                writer = writing.enter_context(self._writer(model))
            for document in documents:
                with engine_errors(self.name):
                    writer.replace(Record.of(document, model))
                yield document, None
            with engine_errors(self.name):
                writing.close()

    @contextmanager
    def _writer(self, model: ModelFacts) -> Iterator[Writer]:
        analyzer = Analyzer(self._analyzer or DEFAULT_ANALYZER).name
        with locked(self._folder):
            if old := Manifest.read(self._folder):
                remedy = "index into a new folder, with --index"
                self._require_palette(old.palette, model.palette, remedy)
                self._require_analyzer(old.analyzer, self._analyzer)
                analyzer = old.analyzer
            manifest = prepared(self._folder, old, model.palette, analyzer)
            with Writer(self._folder, manifest) as writer:
                yield writer

    def _records(self) -> Iterator[Record]:
        with engine_errors(self.name):
            yield from self._reader().records()

    def _reader(self) -> Reader:
        """A writer may be replacing the files that are being opened, so a failure is retried."""
        for pause in _PAUSES:
            try:
                return self._current_reader()
            except GenreRerankError:
                raise
            except (OSError, ValueError):
                time.sleep(pause)
        return self._current_reader()

    def _current_reader(self) -> Reader:
        manifest, reader = self._manifest(), self._last_reader
        if not (reader and reader.is_current(manifest)):
            reader = self._last_reader = Reader(self._folder, manifest)
        return reader

    def _manifest(self) -> Manifest:
        if manifest := Manifest.read(self._folder):
            return manifest
        raise NoIndex(f"there is no index in {self._folder}; make one with `genre-rerank index`")
