"""Which files a folder holds, and which of them are pages."""

import mimetypes
from collections.abc import Iterator
from pathlib import Path

from genre_rerank_tools.sources.formats import CRAWLER_FILE, is_crawler_file
from genre_rerank_tools.sources.pdf import why_pdfs_are_unread
from genre_rerank_tools.sources.unpacking import suffix_of

_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_PAGE_TYPES = {None, "text/html", "text/plain", "text/markdown", "application/xhtml+xml"}
_TYPES = mimetypes.MimeTypes().types_map[True] | {".woff": "font/woff", ".woff2": "font/woff2"}


def walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Files in name order, and folders that cannot be listed.

    Links are followed, but not in a circle. Hidden files are left out.
    """
    if (real := folder.resolve()) in above:
        return
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError:
        yield folder
        return
    for name in names:
        if not name.startswith(".") and name not in _CLUTTER:
            path = folder / name
            yield from walk(path, above | {real}) if path.is_dir() else [path]


def why_no_page(file: Path) -> str | None:
    suffix = suffix_of(file)
    if suffix == ".pdf":
        return why_pdfs_are_unread()
    if _TYPES.get(suffix) not in _PAGE_TYPES:
        return f"a {suffix} file in a folder"
    return CRAWLER_FILE if is_crawler_file(file.name) else None
