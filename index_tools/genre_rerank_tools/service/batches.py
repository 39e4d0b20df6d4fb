"""Reads a batch of pages while touching as few of its megabytes as it can.

The service only finds where each page starts and ends. A worker process decodes it.
"""

from collections.abc import Callable, Coroutine
from typing import Any

import msgspec
from fastapi import Request, Response
from fastapi.routing import APIRoute

_SPLITTER = msgspec.json.Decoder(dict[str, list[msgspec.Raw]])


class BatchRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_batch(request: Request) -> Response:
            return await handle(_BatchRequest(request.scope, request.receive))

        return handle_batch


class _BatchRequest(Request):
    _content: bytearray | None = None

    async def body(self) -> Any:
        """Grown in place, where Starlette would keep every chunk and then join them."""
        if self._content is None:
            self._content = bytearray()
            async for chunk in self.stream():
                self._content += chunk
        return self._content

    async def json(self) -> Any:
        try:
            return _SPLITTER.decode(await self.body())
        except msgspec.DecodeError:
            # Half an emoji or a NaN must not fail the other pages, and Python's parser reads both.
            return await super().json()
