"""Requests to either server, through either official client, with errors made uniform."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import quote

from genre_rerank_tools.errors import EngineError

Json: TypeAlias = dict[str, Any]
BUSY = {429, 502, 503, 504}


class Request(NamedTuple):
    method: str
    path: str
    parameters: dict[str, str]
    headers: dict[str, str]
    body: bytes | None


Reply: TypeAlias = tuple[int, Any]


class Unreachable(EngineError):
    """No reply came. It may come later."""


class ServerError(EngineError):
    def __init__(self, status: int, error: Any, server: str = "the server") -> None:
        self.status, self.details = status, json.dumps(error, default=str)
        super().__init__(f"{server} answered {status}: {_reason(status, error)}")

    @property
    def is_block(self) -> bool:
        """A full disk or a read-only index: it may be a 429 too, but waiting will not help."""
        return "cluster_block_exception" in self.details and self.status != 503

    @property
    def is_transient(self) -> bool:
        return self.status in BUSY and not self.is_block


@dataclass
class Connection:
    send: Callable[[Request], Reply]
    """Gives the status and the body, or raises `Unreachable`."""
    name: str
    patience: float = 0
    """For how many seconds to keep trying a server that is away or busy."""

    def request(
        self, method: str, *path: str, body: Json | bytes | None = None, **parameters: str
    ) -> Json:
        """A body of bytes is JSON Lines."""
        kind = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        request = Request(
            method,
            "/" + "/".join(quote(part, safe=",*:") for part in path),
            parameters,
            {"accept": "application/json", "content-type": kind},
            json.dumps(body).encode() if isinstance(body, dict) else body,
        )
        for _ in self.attempts():
            try:
                status, reply = self.send(request)
            except Unreachable as unreachable:
                failure: EngineError = unreachable
                continue
            if status < 300 and isinstance(reply, dict):
                return reply
            error = reply.get("error") if isinstance(reply, dict) else None
            failure = ServerError(status, error, self.name)
            if not failure.is_transient:
                break
        raise failure

    def attempts(self) -> Iterator[None]:
        """One at once, and more after growing pauses until patience runs out."""
        yield
        deadline, pause = time.monotonic() + self.patience, 0.1
        while time.monotonic() < deadline:
            time.sleep(pause := min(2 * pause, 5))
            yield


def _reason(status: int, error: Any) -> str:
    if status == 401:
        return "the credentials are missing or wrong (see --api-key, or --user and --password)"
    if not isinstance(error, dict):
        return str(error or "it does not look like Elasticsearch or OpenSearch")
    cause = (error.get("root_cause") or [error])[0]
    return str(cause.get("reason") or cause.get("type"))[:500]
