"""Makes a `Connection` from a URL and credentials, or from the user's own client."""

import logging
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

import elastic_transport as transport
from elastic_transport.client_utils import basic_auth_to_header, parse_cloud_id

from genre_rerank_tools.engines.opening import Credentials
from genre_rerank_tools.engines.server.connection import Connection, Reply, Request, Unreachable
from genre_rerank_tools.errors import EngineError

TIMEOUT = 120
_LIKE = "a server's index is named like http://localhost:9200/pages"
logging.getLogger("elastic_transport").addHandler(logging.NullHandler())


def connect(target: str, client: Any, credentials: Credentials) -> tuple[Connection, str]:
    """The connection, and the name of the index."""
    if client is not None:
        is_opensearch = any(c.__module__.startswith("opensearchpy") for c in type(client).__mro__)
        send = _send_by_opensearch if is_opensearch else _send_by_elasticsearch
        return Connection(partial(send, client), "the server"), target
    if "://" not in target:
        target = f"{_cloud_address(credentials.cloud_id or '')}/{target}"
    try:
        url = urlsplit(target)
        prefix, _, index = url.path.rstrip("/").rpartition("/")
        port = url.port or (443 if url.scheme == "https" else 80)
        if not (url.hostname and index) or "@" in url.path or url.query or url.fragment:
            raise ValueError
    except ValueError:  # its message might quote a password
        raise EngineError(_LIKE) from None
    user = unquote(url.username or "") or credentials.user
    password = unquote(url.password or "") or credentials.password or ""
    headers = {"authorization": basic_auth_to_header((user, password))} if user else {}
    if credentials.api_key and not url.username:
        headers = {"authorization": f"ApiKey {_checked_key(credentials.api_key)}"}
    ca_certs = credentials.ca_file if url.scheme == "https" else None
    node = transport.NodeConfig(
        url.scheme, url.hostname, port, prefix, headers, request_timeout=TIMEOUT, ca_certs=ca_certs
    )
    # The transport under Elastic's client speaks plain JSON, which both servers take.
    try:
        carrier = transport.Transport([node], max_retries=0)
    except (ValueError, OSError) as error:
        raise EngineError(f"cannot use the CA file {ca_certs}: {error}") from error
    name = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{prefix}"
    return Connection(partial(_send_by_transport, carrier, name), name), unquote(index)


def _cloud_address(cloud_id: str) -> str:
    with suppress(ValueError):
        if address := parse_cloud_id(cloud_id).es_address:
            return f"https://{address[0]}:{address[1]}"
    raise EngineError("the cloud id is not valid")


def _checked_key(key: str) -> str:
    if not (key.strip().isascii() and key.strip().isprintable()):
        raise EngineError("the API key holds characters that no key has")
    return key.strip()


def _send_by_transport(carrier: transport.Transport, name: str, request: Request) -> Reply:
    method, path, parameters, headers, body = request
    target = f"{path}?{urlencode(parameters)}".removesuffix("?")
    try:
        meta, reply = carrier.perform_request(method, target, body=body, headers=headers)
    except transport.SerializationError:
        return 502, None  # a proxy's error page, most likely
    except transport.TransportError as error:
        raise _unreachable(name, error) from error
    return meta.status, reply


def _send_by_elasticsearch(client: Any, request: Request) -> Reply:
    method, path, parameters, headers, body = request
    try:
        reply = client.perform_request(method, path, params=parameters, headers=headers, body=body)
    except transport.ApiError as error:
        return error.meta.status, error.body
    except transport.TransportError as error:
        raise _unreachable("the server", error) from error
    return reply.meta.status, reply.body


def _send_by_opensearch(client: Any, request: Request) -> Reply:
    from opensearchpy import ConnectionError, TransportError

    method, path, parameters, headers, body = request
    try:
        return 200, client.transport.perform_request(
            method, path, params=dict(parameters), headers=headers, body=body
        )
    except ConnectionError as error:
        raise _unreachable("the server", error) from error
    except TransportError as error:
        return int(error.status_code), error.info


def _unreachable(name: str, error: BaseException) -> EngineError:
    while error.__cause__ or error.__context__:
        error = error.__cause__ or error.__context__ or error
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        reason = getattr(error, "verify_message", error)
        return EngineError(f"cannot trust {name}: {reason}; give its CA's file with --ca-file")
    return Unreachable(f"cannot reach {name}: {getattr(error, 'strerror', None) or error}")
