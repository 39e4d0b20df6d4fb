"""Finds the stored pages that their folder no longer holds."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.errors import SourceError
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.folders import walk
from genre_rerank_tools.sources.reading import absolute, name_of


class Sync:
    """Make it before the folders are read, and tell it of every entry that was not stored."""

    def __init__(self, sources: Iterable[object]) -> None:
        names = (source for source in sources if isinstance(source, str | os.PathLike))
        folders = [folder for folder in map(absolute, names) if folder.is_dir()]
        if not folders:
            raise SourceError("syncing needs a folder among the sources")
        self._folders = set(map(_as_stored, folders))
        self._files: set[Path] = set()
        self._unread: set[Path] = set()
        for folder in folders:
            if not (files := list(walk(folder))):  # as a disk that is not mounted looks
                raise SourceError(f"{folder} is empty, and syncing would remove all its pages")
            self._files.update(map(_as_stored, files))

    def note_failure(self, entry: Entry) -> None:
        self._unread.add(Path(entry.source_file))

    def note_skip(self, entry: Entry) -> None:
        if entry.page.id == entry.source_file:  # the whole file, and not one record in it
            self._unread.add(Path(entry.source_file))

    def stale_ids(self, index: Index, current: Container[str]) -> Iterator[str]:
        for page_id, source_file in index.source_files():
            # Pages of format 1 have no source file, but an id may be one, with a line number.
            file = re.sub(r":\d+$", "", page_id) if source_file is None else source_file
            if page_id not in current and self._is_fully_known(Path(file)):
                yield page_id

    def _is_fully_known(self, file: Path) -> bool:
        """Whether it is a file of the folders that was read to its end, or that has gone."""
        if self._folders.isdisjoint(file.parents) or self._unread & {file, *file.parents}:
            return False
        return file in self._files or not os.path.lexists(file)


def _as_stored(path: Path) -> Path:
    return Path(name_of(path))
