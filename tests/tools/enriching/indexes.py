"""Indexes to enrich, and ways to meddle with a run."""

import json

from genre_rerank_tools import open_index
from tests.support import THREAD_TEXT


def thread(number=0):
    url = f"https://a.example/threads/{number}"
    return {"url": url, "title": "Hi", "body": THREAD_TEXT, "a.b": 1, "a": {"c": 2}}


def load(server, documents, suffix="", **action):
    """Each document is a dict or its JSON, under its id."""
    lines = []
    for name, document in documents.items():
        lines.append(json.dumps({"index": {"_id": str(name), **action}}))
        lines.append(document if isinstance(document, str) else json.dumps(document))
    body = "\n".join([*lines, ""]).encode()
    reply = server.request("POST", server.index + suffix, "_bulk", body=body, refresh="true")
    assert not reply["errors"], reply


def fill(server, count=3, suffix="", **options):
    server.create(suffix, **options)
    load(server, {f"{number}{suffix}": thread(number) for number in range(count)}, suffix)


def alias(server, **options):
    """An alias over all the test's indexes, opened."""
    server.request("PUT", f"{server.index}*", "_alias", f"{server.index}-alias", body=options)
    return open_index(f"{server.target}-alias")


def update(server, name, changes):
    server.request("POST", server.index, "_update", name, body={"doc": changes}, refresh="true")


def stored(server, key="label"):
    return {name: (s.get("page_genre") or {}).get(key) for name, s in server.sources().items()}


def relayed(index, relay):
    """The index, with `relay(send, request)` in the way. If it gives None, the request goes on."""
    send = index.connection.send
    index.connection.send = lambda request: relay(send, request) or send(request)
    return index


def intercepted(server, before, path="/_bulk"):
    """An index whose first request for that path is preceded, or answered, by `before`."""
    calls = []

    def relay(send, request):
        if request.path == path and not calls:
            calls.append(request)
            return before(send, request)
        return None

    return relayed(open_index(server.target), relay)


def watched(index):
    """The index, and the list of its requests that write."""
    writes = []

    def note(_, request):
        if request.method == "PUT" or request.path.endswith("_bulk"):
            writes.append(request)

    return relayed(index, note), writes
