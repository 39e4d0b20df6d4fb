"""Reads a request's JSON while touching as few of its megabytes as it can.

A list is refused at its first item past the limit. Of a batch of pages, the service only finds
where each starts and ends, and a worker process decodes it.
"""

from collections.abc import Callable, Coroutine
from typing import Any

import msgspec
from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute

from genre_rerank_tools.service.schemas import MAX_ITEMS

# msgspec checks the length of a list once it has read it all, but that of a struct as it reads.
_Items: Any = msgspec.defstruct(
    "Items",
    [(f"item_{number}", msgspec.Raw, None) for number in range(MAX_ITEMS)],
    array_like=True,
    forbid_unknown_fields=True,
)
_Value: Any = _Items | dict[str, msgspec.Raw] | str | float | bool | None
_SPLITTER = msgspec.json.Decoder(dict[str, _Value] | _Items)
_TOO_MANY = f"a request may have at most {MAX_ITEMS} pages or hits; send smaller batches"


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
        match _split(await self.body()):
            case {"pages": msgspec.Struct() as pages, **others} if not others:
                items = msgspec.structs.astuple(pages)
                return {"pages": [page for page in items if page is not None]}
        return await super().json()


def _split(body: bytes) -> Any:
    """None for what only Python's parser reads: half an emoji must not fail the other pages."""
    try:
        return _SPLITTER.decode(body)
    except msgspec.DecodeError as error:
        if f"at most length {MAX_ITEMS}" in str(error):
            raise HTTPException(413, _TOO_MANY) from None
        return None
