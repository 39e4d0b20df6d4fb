"""Sends requests through the transport that lies under each official client.

A transport speaks plain JSON, which every server takes, whatever the client's own version. Replies
are left undecoded, since a client would round the numbers in a user's documents.
"""

import copy
import json
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import elastic_transport

from genre_rerank_tools.engines.server.connection import Reply, Request, Unreachable
from genre_rerank_tools.errors import EngineError

TIMEOUT = 120
logging.getLogger("elastic_transport").addHandler(logging.NullHandler())


class _Verbatim:
    """Takes the place of a transport's serializers."""

    def dumps(self, data: bytes, mimetype: str | None = None) -> bytes:
        return data

    def loads(self, data: bytes, mimetype: str | None = None) -> bytes:
        return data


def sender_to(node: elastic_transport.NodeConfig, name: str) -> Callable[[Request], Reply]:
    transport: Any = elastic_transport.Transport([node], max_retries=0)
    transport.serializers = _Verbatim()
    return partial(_send_by_elastic, transport.perform_request, {}, name)


def sender_of(
    client: Any, wait: Callable[[Any], Any] = lambda reply: reply
) -> Callable[[Request], Reply]:
    """Through a copy of the client's transport, which shares its nodes and its credentials.

    For an asynchronous client, `wait` runs a coroutine to its end.
    """
    if not hasattr(client, "transport"):
        raise EngineError(f"not an Elasticsearch or OpenSearch client: {type(client).__name__}")
    transport: Any = copy.copy(client.transport)

    def perform(*arguments: Any, **options: Any) -> Any:
        return wait(transport.perform_request(*arguments, **options))

    if hasattr(transport, "deserializer"):
        transport.deserializer = _Verbatim()
        return partial(_send_by_opensearch, perform)
    transport.serializers = _Verbatim()
    # Elastic's client keeps its credentials here, and has no public name for them.
    return partial(_send_by_elastic, perform, client._headers, "the server")


def _send_by_elastic(
    perform: Callable[..., Any], own_headers: Mapping[str, str], name: str, request: Request
) -> Reply:
    target = f"{request.path}?{urlencode(request.parameters)}".removesuffix("?")
    headers = elastic_transport.HttpHeaders(own_headers)
    headers.update(request.headers)
    try:
        meta, body = perform(
            request.method, target, body=request.body, headers=headers, request_timeout=TIMEOUT
        )
    except elastic_transport.TransportError as error:
        raise _unreachable(name, error) from error
    return meta.status, body


def _send_by_opensearch(perform: Callable[..., Any], request: Request) -> Reply:
    from opensearchpy import ConnectionError, TransportError

    method, path, parameters, headers, body = request
    try:
        return 200, perform(
            method, path, params=dict(parameters), headers=headers, body=body, timeout=TIMEOUT
        )
    except ConnectionError as error:
        raise _unreachable("the server", error) from error
    except TransportError as error:
        return int(error.status_code), json.dumps(error.info)


def _unreachable(name: str, error: BaseException) -> EngineError:
    while cause := error.__cause__ or error.__context__:
        error = cause
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        reason = getattr(error, "verify_message", error)
        return EngineError(f"cannot trust {name}: {reason}; give its CA's file with --ca-file")
    return Unreachable(f"cannot reach {name}: {getattr(error, 'strerror', None) or error}")
