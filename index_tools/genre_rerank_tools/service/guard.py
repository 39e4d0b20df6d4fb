"""Stands before the API: who may call it, and how much they may send."""

from collections.abc import Iterable
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 64_000_000
_TOO_LARGE = f"a request may have {MAX_REQUEST_BYTES // 10**6} MB; send smaller batches"
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # or a browser could mix the scripts of two versions
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, public: Iterable[str]) -> None:
        self._app, self._token, self._public = app, token, set(public)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_REQUEST_BYTES:  # a chunked body states no length
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, counting, with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if self._token and scope["path"] not in self._public:
            given = headers.get("authorization", "").partition(" ")[2].encode("latin-1")
            if not compare_digest(given, self._token.encode()):
                detail = {"detail": "send the header `Authorization: Bearer TOKEN`"}
                return JSONResponse(detail, 401, {"www-authenticate": "Bearer"})
        # A web page could point its own host name at this machine, and read the index.
        if not self._token and not _is_loopback(headers.get("host", "")):
            return JSONResponse({"detail": "with no token, call this service as localhost"}, 403)
        if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            return JSONResponse({"detail": _TOO_LARGE}, 413)
        return None


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
