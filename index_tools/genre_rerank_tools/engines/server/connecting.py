"""Makes a `Connection` from a URL and credentials, or from the user's own client."""

from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from elastic_transport import NodeConfig
from elastic_transport.client_utils import basic_auth_to_header, parse_cloud_id

from genre_rerank_tools.engines.credentials import Credentials
from genre_rerank_tools.engines.server.connection import Connection
from genre_rerank_tools.engines.server.transports import sender_of, sender_to
from genre_rerank_tools.errors import EngineError


def connect(target: str, client: Any, credentials: Credentials) -> tuple[Connection, str]:
    """The connection, and the name of the index."""
    if client is not None:
        return Connection(sender_of(client), "the server"), target
    if "://" not in target:
        target = f"{_cloud_address(credentials.cloud_id or '')}/{target}"
    try:
        url = urlsplit(target)
        prefix, _, index = url.path.rstrip("/").rpartition("/")
        port = url.port or (443 if url.scheme == "https" else 80)
        if not (url.hostname and index) or "@" in url.path or url.query or url.fragment:
            raise ValueError
    except ValueError:  # its message might quote a password
        raise EngineError("a server's index is named like http://localhost:9200/pages") from None
    ca_file = credentials.ca_file if url.scheme == "https" else None
    headers = _authorization(url, credentials)
    name = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{prefix}"
    node = NodeConfig(url.scheme, url.hostname, port, prefix, headers, ca_certs=ca_file)
    try:
        return Connection(sender_to(node, name), name), unquote(index)
    except (ValueError, OSError) as error:
        raise EngineError(f"cannot use the CA file {ca_file}: {error}") from error


def _authorization(url: SplitResult, credentials: Credentials) -> dict[str, str]:
    if credentials.api_key and not url.username:
        return {"authorization": f"ApiKey {_checked_key(credentials.api_key)}"}
    user = unquote(url.username or "") or credentials.user
    password = unquote(url.password or "") or credentials.password or ""
    return {"authorization": basic_auth_to_header((user, password))} if user else {}


def _cloud_address(cloud_id: str) -> str:
    with suppress(ValueError):
        if address := parse_cloud_id(cloud_id).es_address:
            return f"https://{address[0]}:{address[1]}"
    raise EngineError("the cloud id is not valid")


def _checked_key(key: str) -> str:
    if not (key.strip().isascii() and key.strip().isprintable()):
        raise EngineError("the API key holds characters that no key has")
    return key.strip()
