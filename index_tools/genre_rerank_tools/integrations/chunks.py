"""A chunk as every framework has it, and its page's genre as flat metadata."""

import re
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from genre_rerank import Content, Fields, GenreModel, Result, classify_chunks, flat_keys, to_flat

_HTML_OPENING = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)


class Chunk(NamedTuple):
    text: str
    metadata: Mapping[str, Any]
    parent_id: str | None = None
    """The framework's id for the document that the chunk was cut from."""
    position: int | None = None

    def metadata_with(self, result: Result, model: GenreModel, field: str) -> dict[str, Any]:
        """A copy of the metadata, with this result in place of any earlier one."""
        stale = set(flat_keys(self.metadata, field))
        kept = {key: value for key, value in self.metadata.items() if key not in stale}
        return kept | to_flat(result, model.id, field)


def enriched_metadata(
    chunks: Sequence[Chunk], model_file: str | None, field: str, url_key: str | None
) -> list[dict[str, Any]]:
    model = load_model(model_file)
    fields = _fields(url_key)
    has_urls = any(fields.found_in({"metadata": chunk.metadata}, "url") for chunk in chunks)
    if chunks and not has_urls:
        warnings.warn(
            "found no URL in the documents' metadata, so genres are less accurate; "
            "name its key with GenreEnricher(url_key=...)",
            stacklevel=3,
        )
    results = classify(chunks, model, url_key)
    return [
        chunk.metadata_with(result, model, field)
        for chunk, result in zip(chunks, results, strict=True)
    ]


def classify(chunks: Sequence[Chunk], model: GenreModel, url_key: str | None) -> list[Result]:
    """A result for each chunk. The chunks of one page are classified together, once."""
    fields = _fields(url_key)
    contents = [_content(chunk, fields) for chunk in chunks]
    return classify_chunks(model, contents, list(map(_page_key, chunks, contents)))


def load_model(file: str | None) -> GenreModel:
    """Components hold only a file's name, so that they can be saved, and share the open model."""
    changed_at = Path(file).stat().st_mtime_ns if file and Path(file).exists() else None
    return _open_model(file, changed_at)


@lru_cache(maxsize=4)
def _open_model(file: str | None, changed_at: int | None) -> GenreModel:
    return GenreModel.load(file)


def _fields(url_key: str | None) -> Fields:
    return Fields(url=f"metadata.{url_key}" if url_key else None)


def _content(chunk: Chunk, fields: Fields) -> Content:
    # Several web loaders put a page's whole markup where its text would be.
    is_html = _HTML_OPENING.match(chunk.text) and "</html>" in chunk.text[-1000:].lower()
    part = "html" if is_html else "text"
    return fields.content(
        {part: chunk.text, "metadata": chunk.metadata, "chunk_index": chunk.position}
    )


def _page_key(chunk: Chunk, content: Content) -> str | None:
    if content.html:
        return None
    if content.page_key and "/" in content.page_key:
        return content.page_key
    return chunk.parent_id or content.page_key  # many files have the bare name `README.md`
