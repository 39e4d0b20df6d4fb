"""Makes a folder ready for writing: locks it, and migrates it to a new format or palette."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import tantivy

from genre_rerank import Palette
from genre_rerank_tools.engines.embedded.layout import Record
from genre_rerank_tools.engines.embedded.manifest import (
    FORMAT,
    GENERATION_PREFIX,
    MANIFEST,
    PREFIX,
    Manifest,
)
from genre_rerank_tools.engines.embedded.reading import COMMIT_FILE, SEGMENT_FILES, Reader
from genre_rerank_tools.engines.embedded.writing import HEAP, Writer
from genre_rerank_tools.errors import EngineError

_LOCK = f"{PREFIX}.lock"
_FILE_LIST = ".managed.json"  # tantivy's


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes a new or empty folder ours, and keeps other writers out of it."""
    from filelock import FileLock  # slow to import, and searching does not need it

    is_ours = (folder / MANIFEST).exists()
    has_others = any(not path.name.startswith(PREFIX) for path in folder.glob("*"))
    if folder.is_file() or (has_others and not is_ours):
        raise EngineError(f"{folder} holds something else; name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _LOCK, blocking=False):
        yield


def prepared(folder: Path, old: Manifest | None, palette: Palette, analyzer: str) -> Manifest:
    """The manifest of a locked folder, once it has today's format and a column for each name.

    Pages are copied into a new generation, which counts only when the manifest names it.
    """
    _remove_leftovers(folder)
    if old and old.format == FORMAT and old.palette.names == palette.names:
        manifest = Manifest(palette, analyzer, old.generation)
        if palette.to_json() != old.palette.to_json():
            manifest.write(folder)
        return manifest
    manifest = Manifest(palette, analyzer, old.generation + 1 if old else 1)
    try:
        with _kept_still(folder, old) as records:
            with Writer(folder, manifest) as writer:
                for record in records:
                    writer.replace(record)
            manifest.write(folder)
    finally:
        _remove_leftovers(folder)
    return manifest


@contextmanager
def _kept_still(folder: Path, manifest: Manifest | None) -> Iterator[Iterator[Record]]:
    """A generation's records, under tantivy's own lock: the only one that 0.1.0 heeds."""
    if not manifest:
        yield iter(())
        return
    lock = tantivy.Index.open(str(manifest.pages_in(folder))).writer(HEAP, num_threads=1)
    try:
        yield Reader(folder, manifest).records()
    finally:
        del lock


def _remove_leftovers(folder: Path) -> None:
    """Every generation but the manifest's. What cannot go now goes with a later write."""
    manifest = Manifest.read(folder)
    current = manifest.pages_in(folder) if manifest else folder
    for generation in set(folder.glob(f"{GENERATION_PREFIX}*")) - {current}:
        shutil.rmtree(generation, ignore_errors=True)
    if current != folder and (folder / _FILE_LIST).exists():
        for pattern in SEGMENT_FILES, COMMIT_FILE, ".tantivy-*.lock", _FILE_LIST:
            for file in folder.glob(pattern):
                with suppress(OSError):
                    file.unlink()
