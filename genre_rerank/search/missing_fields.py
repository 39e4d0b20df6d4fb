"""What to say when documents lack the fields that an `Enricher` reads."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from genre_rerank.errors import GenreRerankError
from genre_rerank.search.fields import Fields


def check_fields(fields: Fields, documents: Sequence[Mapping[str, Any]]) -> None:
    """With a misspelt field, every result would be wrong."""

    def is_found(part: str) -> bool:
        return any(fields.found_in(document, part) for document in documents)

    for part, path in fields.named.items():
        if path and not is_found(part) and (meant := _meant(fields, part, documents[0])):
            raise GenreRerankError(f"the documents have no field {path!r}; did you mean {meant!r}?")
    if fields.url != "" and not is_found("url"):
        warnings.warn(
            "found no URL in the documents, so genres are less accurate and chunks are judged "
            "one by one; name its field with Enricher(url=...)",
            stacklevel=3,
        )


def no_content_error(fields: Fields) -> str:
    named = fields.text or fields.html
    missing = f"field {named!r}" if named else "text or HTML under a usual name"
    return f"the document has no {missing}"


def _meant(fields: Fields, part: str, document: Mapping[str, Any]) -> str | None:
    """A field beside the named one that is spelt nearly alike, or else one with a usual name."""
    parent, dot, name = fields.named[part].rpartition(".")
    prefix, read = parent + dot, fields.all_paths()
    unread = (path for path in _paths_in(document) if path not in read)
    siblings = [path.removeprefix(prefix) for path in unread if path.startswith(prefix)]
    alike = get_close_matches(name, siblings, n=1, cutoff=0.75)
    return prefix + alike[0] if alike else Fields().found_in(document, part)


def _paths_in(document: Mapping[str, Any]) -> Iterator[str]:
    for key, value in document.items():
        if isinstance(value, Mapping):
            yield from (f"{key}.{inner}" for inner in _paths_in(value))
        else:
            yield str(key)
