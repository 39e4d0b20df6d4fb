"""Opens the last commit of an embedded index, with no need to write in its folder."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import tantivy
from tantivy import Query

from genre_rerank_tools.engines.embedded.format_1 import Format1Layout
from genre_rerank_tools.engines.embedded.layout import Layout, Record, key_of
from genre_rerank_tools.engines.embedded.manifest import Manifest

COMMIT_FILE = "meta.json"
SEGMENT_FILES = "[0-9a-f]" * 32 + ".*"


class Reader:
    """It goes on seeing one commit, even after that commit's files are deleted."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        layout = Format1Layout if manifest.format == 1 else Layout
        self.manifest, self.layout = manifest, layout(manifest.palette, manifest.analyzer)
        self._commit_file = manifest.pages_in(folder) / COMMIT_FILE
        self._commit = self._commit_file.read_bytes()
        try:
            self.searcher, self.schema = _open(self._commit_file.parent)
        except ValueError:  # even to read, tantivy writes a lock file
            self.searcher, self.schema = _open_through_links(self._commit_file.parent)

    def is_current(self, manifest: Manifest) -> bool:
        same_meanings = manifest.palette.glossary == self.manifest.palette.glossary
        if manifest != self.manifest or not same_meanings:
            return False
        return self._commit_file.read_bytes() == self._commit

    def record_at(self, address: tantivy.DocAddress) -> Record:
        return self.layout.decode(self.searcher.doc(address))

    def record_of(self, page_id: str) -> Record | None:
        hits = self.searcher.search(Query.term_query(self.schema, "key", key_of(page_id)), 1).hits
        return next((self.record_at(address) for _, address in hits), None)

    def records(self) -> Iterator[Record]:
        hits = self.searcher.search(Query.all_query(), self.searcher.num_docs + 1).hits
        return (self.record_at(address) for _, address in hits)


def _open(pages: Path) -> tuple[tantivy.Searcher, tantivy.Schema]:
    index = tantivy.Index.open(str(pages))
    index.config_reader("manual")
    return index.searcher(), index.schema


def _open_through_links(pages: Path) -> tuple[tantivy.Searcher, tantivy.Schema]:
    with TemporaryDirectory() as mirror:
        shutil.copyfile(pages / COMMIT_FILE, Path(mirror, COMMIT_FILE))
        for file in pages.resolve().glob(SEGMENT_FILES):
            Path(mirror, file.name).symlink_to(file)
        return _open(Path(mirror))
