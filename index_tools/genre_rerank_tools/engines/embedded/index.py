"""The embedded engine as an `Index`."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import tantivy

from genre_rerank import GenreRerankError, Page, Palette, Preference
from genre_rerank_tools.engines.documents import Document, Results
from genre_rerank_tools.engines.embedded.folder import Manifest
from genre_rerank_tools.engines.embedded.searching import Search, stored_document
from genre_rerank_tools.engines.index import Index, Outcomes
from genre_rerank_tools.engines.topics import Topic
from genre_rerank_tools.errors import EngineError, NoIndex
from genre_rerank_tools.workers.classifier import ModelFacts

COMMIT_SECONDS = 10
# As in BM25F, the title is repeated within the text's field. In a field of its own, where every
# word is rare, one word of a title would outweigh all the text and any genre wish.
TITLE_WEIGHT = 3
_HEAP = 50_000_000


def _key(page_id: str) -> str:
    return hashlib.sha256(page_id.encode()).hexdigest()[:32]  # a long term cannot be found


class EmbeddedIndex(Index):
    def __init__(self, folder: Path, field: str, analyzer: str | None) -> None:
        self.name, self.field = f"the index {folder}", field
        self._folder, self._analyzer = folder, analyzer

    @property
    def palette(self) -> Palette:
        return self._manifest.palette

    def _write(self, documents: Iterable[Document], model: ModelFacts) -> Outcomes:
        """Searchers see each commit whole, and a crash loses only what came after the last."""
        self._prepare(model.palette)
        with self._engine_errors():
            writer = self._manifest.open(self._folder).writer(_HEAP, num_threads=1)
        try:
            committed = time.monotonic()
            for document in documents:
                with self._engine_errors():
                    self._replace(writer, document, model)
                    if time.monotonic() - committed > COMMIT_SECONDS:
                        writer.commit()
                        committed = time.monotonic()
                yield document, None
            with self._engine_errors():
                writer.commit()
                writer.wait_merging_threads()
        finally:
            del writer  # frees the lock now, even if a traceback keeps this frame

    def remove(self, ids: Iterable[str]) -> None:
        with self._engine_errors(), self._index.writer(_HEAP, num_threads=1) as writer:
            for page_id in ids:
                writer.delete_documents_by_term("key", _key(page_id))

    def ids(self) -> Iterator[str]:
        return (page.id for page in self.pages())

    def pages(self) -> Iterator[Page]:
        with self._engine_errors():
            searcher = self._latest().searcher()
            for _, address in searcher.search(
                tantivy.Query.all_query(), searcher.num_docs + 1
            ).hits:
                page = stored_document(searcher.doc(address))
                yield Page(id=page.id, url=page.url, title=page.title, text=page.text)

    def _search(self, topic: Topic, wish: Preference, start: int, size: int) -> Results:
        with self._engine_errors():
            search = Search(self._latest(), self._manifest, self._text_analyzer, topic)
            return search.results(wish, start, size)

    def _prepare(self, palette: Palette) -> None:
        if not (manifest := Manifest.read(self._folder)):
            Manifest(palette, self._analyzer or "english").claim(self._folder)
            return
        self._require_palette(manifest.palette, palette, "index into a new folder, with --index")
        if self._analyzer not in (None, manifest.analyzer):
            raise EngineError(f"{self.name} has the analyzer {manifest.analyzer}; use a new folder")

    def _replace(self, writer: tantivy.IndexWriter, page: Document, model: ModelFacts) -> None:
        key = _key(page.id)
        labels = sorted(map(model.palette.names.index, page.result.labels))
        record = {"id": page.id, "url": page.url, "genre": model.stored(page.result)}
        texts = [page.text, *[page.title] * TITLE_WEIGHT]
        document = tantivy.Document(key=key, text=texts, labels=str(labels))
        document.add_bytes("record", json.dumps(record).encode())
        for label in labels:
            document.add_integer("label", label)
        for genre in model.palette.names:
            document.add_float(self._manifest.column(genre), page.result.scores.get(genre, 0.0))
        writer.delete_documents_by_term("key", key)
        writer.add_document(document)

    def _latest(self) -> tantivy.Index:
        self._index.reload()
        return self._index

    @cached_property
    def _manifest(self) -> Manifest:
        if manifest := Manifest.read(self._folder):
            return manifest
        raise NoIndex(f"there is no index in {self._folder}; make one with `genre-rerank index`")

    @cached_property
    def _index(self) -> tantivy.Index:
        return self._manifest.open(self._folder)

    @cached_property
    def _text_analyzer(self) -> tantivy.TextAnalyzer:
        return self._manifest.text_analyzer()

    @contextmanager
    def _engine_errors(self) -> Iterator[None]:
        try:
            yield
        except GenreRerankError:
            raise
        except (ValueError, OSError) as error:  # tantivy raises ValueError for everything
            if "LockBusy" in str(error):
                raise EngineError(f"another process is writing to {self.name}") from error
            # When its indexing thread fails to write, tantivy does not pass on why.
            hint = "; is the disk full?" if "killed" in str(error) else ""
            raise EngineError(f"cannot use {self.name}: {error}{hint}") from error
