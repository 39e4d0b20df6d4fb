"""From a target, a folder or a URL, to its index."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from genre_rerank import FIELD, Fields
from genre_rerank_tools.engines.credentials import Credentials
from genre_rerank_tools.errors import EngineError

if TYPE_CHECKING:
    from genre_rerank_tools.engines.async_index import AsyncClient, AsyncIndex
    from genre_rerank_tools.engines.index import Index

DEFAULT_TARGET = "genre-index"


@overload
def open_index(  # type: ignore[overload-overlap]
    target: str, *, client: "AsyncClient", field: str = ..., fields: Fields | None = ...
) -> "AsyncIndex": ...
@overload
def open_index(
    target: str | os.PathLike[str] = ...,
    *,
    client: object = ...,
    credentials: Credentials | None = ...,
    field: str = ...,
    fields: Fields | None = ...,
    analyzer: str | None = ...,
) -> "Index": ...
def open_index(
    target: str | os.PathLike[str] = DEFAULT_TARGET,
    *,
    client: Any = None,
    credentials: Credentials | None = None,
    field: str = FIELD,
    fields: Fields | None = None,
    analyzer: str | None = None,
) -> "Index | AsyncIndex":
    """`target` is a folder or `http(s)://host:port/index`; with a client or cloud id, a name.

    `fields` names the text fields of an index of your own. `analyzer` is for a new index.
    With an asynchronous client, the index's methods are awaited.
    """
    target, credentials = os.fspath(target), credentials or Credentials.from_environment()
    if hasattr(client, "__aenter__"):
        from genre_rerank_tools.engines.async_index import AsyncIndex

        return AsyncIndex(client, target, field, fields)
    if client is not None or credentials.cloud_id or re.match(r"https?://", target, re.I):
        from genre_rerank_tools.engines.server.connecting import connect
        from genre_rerank_tools.engines.server.index import ServerIndex

        return ServerIndex(*connect(target, client, credentials), field, fields, analyzer)
    if re.match(r"\w+://|[\w.:@-]+:\d+/", target):
        raise EngineError("a server's index is named like http://localhost:9200/pages")
    from genre_rerank_tools.engines.embedded.index import EmbeddedIndex

    return EmbeddedIndex(Path(target), field, analyzer)
