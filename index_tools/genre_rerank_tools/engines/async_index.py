"""An index that is reached through an asynchronous client."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import cached_property
from typing import Any, Protocol, TypeVar

from genre_rerank import Fields, Palette, Preference
from genre_rerank_tools.engines.documents import Results
from genre_rerank_tools.engines.server.connection import Connection
from genre_rerank_tools.engines.server.index import ServerIndex
from genre_rerank_tools.engines.server.transports import sender_of

Value = TypeVar("Value")


class AsyncClient(Protocol):
    """`AsyncElasticsearch` or `AsyncOpenSearch`."""

    async def __aenter__(self) -> Any: ...


class AsyncIndex:
    """The reading half of `Index`, to be awaited.

    Each call runs in a thread, and sends its requests through the client on the caller's loop.
    """

    def __init__(self, client: AsyncClient, name: str, field: str, fields: Fields | None) -> None:
        self._client, self.name, self.field, self._fields = client, name, field, fields

    @property
    async def palette(self) -> Palette:
        return await self._call(lambda index: index.palette)

    async def preference(self, *arguments: Any, **options: Any) -> Preference:
        return await self._call(lambda index: index.preference(*arguments, **options))

    async def search(self, *arguments: Any, **options: Any) -> Results:
        return await self._call(lambda index: index.search(*arguments, **options))

    async def groups(self, *arguments: Any, **options: Any) -> dict[str, Results]:
        return await self._call(lambda index: index.groups(*arguments, **options))

    async def _call(self, job: Callable[[ServerIndex], Value]) -> Value:
        # The client makes its connections on entry. They are shared, and its owner closes them.
        await self._client.__aenter__()
        self._loop = asyncio.get_running_loop()
        return await asyncio.to_thread(job, self._index)

    @cached_property
    def _index(self) -> ServerIndex:
        connection = Connection(sender_of(self._client, self._wait), "the server")
        return ServerIndex(connection, self.name, self.field, self._fields)

    def _wait(self, request: Coroutine[Any, Any, Value]) -> Value:
        return asyncio.run_coroutine_threadsafe(request, self._loop).result()
