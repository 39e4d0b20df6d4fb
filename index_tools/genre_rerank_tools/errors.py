"""Errors from the outside world. Like the library's, each is one line that names the cause."""

from genre_rerank import GenreRerankError


class SourceError(GenreRerankError):
    """A whole source cannot be read."""


class EngineError(GenreRerankError):
    """An index cannot be opened, searched or written."""


class NoIndex(EngineError):
    """Nothing has been indexed or enriched there yet."""


class QueryError(GenreRerankError):
    """A search is past a limit."""
