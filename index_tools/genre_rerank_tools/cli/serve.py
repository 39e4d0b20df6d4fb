"""The `serve` command."""

import os
import socket
from ipaddress import ip_address
from typing import Annotated

from typer import Option

from genre_rerank import GenreRerankError
from genre_rerank_tools.cli.options import FieldNames, Target, Work
from genre_rerank_tools.cli.terminal import say
from genre_rerank_tools.errors import NoIndex
from genre_rerank_tools.extras import require_extra


def serve(
    target: Target,
    names: FieldNames,
    work: Work,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="GENRE_RERANK_TOKEN", help="Or set GENRE_RERANK_TOKEN.")
    ] = None,
) -> None:
    """Run the JSON API and the search page."""
    require_extra("serve", "fastapi", "msgspec", "prometheus_client", "uvicorn")
    from genre_rerank_tools.service.app import create_app
    from genre_rerank_tools.service.running import run

    token = token and token.strip()  # a secret read from a file often ends in a line break
    family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    if not (token or ip_address(address[0]).is_loopback):
        raise GenreRerankError(f"serving on {host} needs a token: set GENRE_RERANK_TOKEN")
    index = target.open(names)
    try:
        index.palette  # noqa: B018 - fail now, not at the first search
    except NoIndex as error:
        say(f"note: all but search will work, as {error}")
    with work.classifier() as classifier, socket.create_server(address, family=family) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply waits 40 ms
        app = create_app(index, classifier, token, needs_index=target.index is not None)
        shown = f"[{host}]" if ":" in host else host
        say(f"serving on http://{shown}:{listener.getsockname()[1]}")
        run(app, listener)
    os._exit(0)  # without waiting for a thread that is waiting for a stalled search engine
