"""Gives tantivy's failures, all of them a `ValueError`, a message that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager

from genre_rerank import GenreRerankError
from genre_rerank_tools.errors import EngineError


@contextmanager
def engine_errors(index_name: str) -> Iterator[None]:
    try:
        yield
    except GenreRerankError:
        raise
    except (ValueError, OSError) as error:
        if isinstance(error, TimeoutError) or "LockBusy" in str(error):  # our lock, or tantivy's
            raise EngineError(f"another process is writing to {index_name}") from error
        # When its indexing thread fails to write, tantivy does not pass on why.
        hint = "; is the disk full?" if "killed" in str(error) else ""
        raise EngineError(f"cannot use {index_name}: {error}{hint}") from error
