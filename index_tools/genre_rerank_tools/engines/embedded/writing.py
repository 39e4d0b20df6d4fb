"""Adds pages to one generation of an embedded index, and removes them."""

import time
from contextlib import suppress
from pathlib import Path

import tantivy

from genre_rerank_tools.engines.embedded.layout import Layout, Record, key_of
from genre_rerank_tools.engines.embedded.manifest import Manifest
from genre_rerank_tools.engines.embedded.reading import COMMIT_FILE

COMMIT_SECONDS = 10
HEAP = 50_000_000


class Writer:
    """Searchers see each commit whole, and a crash loses only what came after the last."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._pages = manifest.pages_in(folder)
        self._layout = Layout(manifest.palette, manifest.analyzer)
        self._pages.mkdir(exist_ok=True)
        index = tantivy.Index(self._layout.schema(), str(self._pages), reuse=True)
        for field in self._layout.fields:
            index.register_tokenizer(field.name, field.analyzer.tokenizer)
        self._writer = index.writer(HEAP, num_threads=1)
        self._committed = time.monotonic()

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self._writer.commit()
                self._writer.wait_merging_threads()
        finally:
            del self._writer  # frees tantivy's lock now, even if a traceback keeps this object
            self._share()

    def replace(self, record: Record) -> None:
        self.remove(record.id)
        self._writer.add_document(self._layout.encode(record))
        if time.monotonic() - self._committed > COMMIT_SECONDS:
            self._writer.commit()
            self._committed = time.monotonic()
        self._share()  # a merge may end at any time

    def remove(self, page_id: str) -> None:
        self._writer.delete_documents_by_term("key", key_of(page_id))

    def _share(self) -> None:
        """Each commit file is private when tantivy writes it. Let it be read as its folder can."""
        with suppress(PermissionError):  # the last writer may have been another user
            (self._pages / COMMIT_FILE).chmod(self._pages.stat().st_mode & 0o666)
