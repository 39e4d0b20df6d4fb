"""Requests to either server, through either official client, with errors made uniform."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar
from urllib.parse import quote

import tenacity

from genre_rerank_tools.errors import EngineError

Json: TypeAlias = dict[str, Any]
Value = TypeVar("Value")
BUSY = {429, 502, 503, 504}


class Request(NamedTuple):
    method: str
    path: str
    parameters: dict[str, str]
    headers: dict[str, str]
    body: bytes | None


Reply: TypeAlias = tuple[int, bytes | str]


class Unreachable(EngineError):
    """No reply came. It may come later."""

    is_transient = True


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
    parse_float: Callable[[str], Any] = float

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
        return self.patiently(lambda: self._exchange(request))

    def patiently(self, attempt: Callable[[], Value]) -> Value:
        """Try again after a transient error, with growing pauses, until patience runs out."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: getattr(error, "is_transient", False)),
            wait=tenacity.wait_exponential(0.2, max=5),
            stop=tenacity.stop_after_delay(self.patience),
            reraise=True,
        )
        return retrying(attempt)

    def _exchange(self, request: Request) -> Json:
        status, body = self.send(request)
        try:
            reply = json.loads(body, parse_float=self.parse_float)
        except ValueError:  # a proxy's error page, most likely
            reply = None
        if not isinstance(reply, dict):
            raise ServerError(status, None, self.name)
        if status >= 300:
            raise ServerError(status, reply.get("error"), self.name)
        return reply


def _reason(status: int, error: Any) -> str:
    if status == 401:
        return "the credentials are missing or wrong (see --api-key, or --user and --password)"
    if not isinstance(error, dict):
        return str(error or "it does not look like Elasticsearch or OpenSearch")
    cause = (error.get("root_cause") or [error])[0]
    return str(cause.get("reason") or cause.get("type"))[:500]
