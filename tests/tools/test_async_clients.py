"""The asynchronous clients and their DSL, with `preference`, `apply` and `rerank`."""

import asyncio

import elasticsearch
import opensearchpy
import pytest

from genre_rerank import PreferenceError
from genre_rerank_tools import EngineError, open_index
from tests.support import document, need_module, store

pytestmark = pytest.mark.filterwarnings("ignore:the server has no english analyzer")
BODY = {"query": {"match": {"text": "kettle"}}}


async def search_in_every_way(client, new_search, name):
    index = open_index(name, client=client)
    preference = await index.preference("Forum")
    assert "forum" in (await index.palette).genres
    with pytest.raises(PreferenceError, match="did you mean"):
        await index.preference("forums")
    with pytest.raises(EngineError, match="404"):
        await open_index(f"{name}-missing", client=client).preference("forum")

    applied = await client.search(index=name, body=preference.apply(BODY))
    search = new_search(using=client, index=name).query(BODY["query"])
    return [
        [hit.id for hit in (await index.search("kettle", preference)).hits],
        [hit["_id"] for hit in applied["hits"]["hits"]],
        [hit["_id"] for hit in preference.rerank(await client.search(index=name, body=BODY))],
        [hit.meta.id for hit in await preference.apply(search).execute()],
        [hit.meta.id for hit in preference.rerank(await search.execute())],
    ]


def test_every_way_of_searching_follows_the_preference(server):
    need_module("aiohttp")
    pages = [document("shop", "kettle kettle", "product"), document("thread", "a kettle", "forum")]
    store(open_index(server.target), pages)

    async def main():
        if server.is_opensearch:
            from opensearchpy._async.helpers.search import AsyncSearch

            client = opensearchpy.AsyncOpenSearch(server.url)
        else:
            from elasticsearch.dsl import AsyncSearch

            client = elasticsearch.AsyncElasticsearch(server.url)
        try:
            return await search_in_every_way(client, AsyncSearch, server.index)
        finally:
            await client.close()

    assert asyncio.run(main()) == [["thread", "shop"]] * 5
