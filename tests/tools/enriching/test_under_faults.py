"""A crawler keeps writing while `enrich` is killed once and the server is restarted once.

Set FAULT_TEST_DOCUMENTS=100000 for the full size.
"""

import os
import random
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import replace

from genre_rerank import Enricher
from genre_rerank_tools import open_index
from genre_rerank_tools.engines.server.bulk import Write, write_all
from genre_rerank_tools.engines.server.connection import ServerError
from genre_rerank_tools.engines.server.scrolling import scroll
from scripts import servers
from tests.support import COMMAND, PRODUCT_TEXT, THREAD_TEXT, cli

COUNT = int(os.environ.get("FAULT_TEST_DOCUMENTS", 3000))


def crawled(number, edition):
    body = (THREAD_TEXT, PRODUCT_TEXT)[(number + edition) % 2]
    return {
        "url": f"https://example.org/{number}",
        "title": "A page",
        "body": body,
        "edition": edition,
    }


def test_nothing_is_lost_or_overwritten(server, model):
    server.create(shards=3, _routing={"required": True})
    connection = replace(open_index(server.target).connection, patience=300)
    editions, done = dict.fromkeys(range(COUNT), 0), threading.Event()
    action = lambda n: {"index": {"_index": server.index, "_id": str(n), "routing": str(n % 11)}}  # noqa: E731
    list(write_all(connection, (Write(n, action(n), crawled(n, 0)) for n in editions)))
    server.request("POST", server.index, "_refresh")

    def crawl():
        chance = random.Random(0)
        while not done.wait(0.01):
            number = chance.choice(list(editions))
            editions[number] += 1
            path, routing = (server.index, "_doc", str(number)), str(number % 11)
            if chance.random() < 0.2:
                del editions[number]
                with suppress(ServerError):  # a 404, if the restart made it a second try
                    connection.request("DELETE", *path, routing=routing)
            else:
                connection.request(
                    "PUT", *path, body=crawled(number, editions[number]), routing=routing
                )

    def enrich_until(share):
        process = subprocess.Popen(
            [*COMMAND, "enrich", "--index", server.target, "--rate", str(COUNT / 6)]
        )
        scored = {"query": {"exists": {"field": "page_genre.model"}}}
        while (
            connection.request("POST", server.index, "_count", body=scored)["count"] < share * COUNT
        ):
            assert process.poll() is None
            time.sleep(0.1)
        return process

    (crawler := threading.Thread(target=crawl)).start()
    try:
        with enrich_until(0.1) as first:
            first.kill()
        second = enrich_until(0.4)
        servers.stop(server.name)
        assert second.poll() is None
        servers.start(server.name)
    finally:
        done.set()
        crawler.join()
    assert second.wait(900) == 0
    cli("enrich", "--index", server.target)  # for what the crawler wrote last

    sources = {
        int(h["_id"]): h["_source"] for h in scroll(connection, server.index, {"size": 1000})
    }
    assert sources.keys() == editions.keys() and len(editions) < COUNT
    enriched = Enricher(model)(crawled(number, editions[number]) for number in sources)
    for source, expected in zip(sources.values(), enriched, strict=True):
        assert source == expected
