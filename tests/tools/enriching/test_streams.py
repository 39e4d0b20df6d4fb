"""Data streams, whose new backing indexes start with the template's mapping alone."""

import pytest

from genre_rerank import Enricher
from genre_rerank_tools import open_index
from genre_rerank_tools.enriching import api
from tests.tools.enriching.indexes import thread


@pytest.mark.parametrize("mapped_in", ["nothing", "the stream", "the template"])
def test_genres_work_across_rollovers(opensearch, model, mapped_in):
    name, request = f"stream-{opensearch.index}", opensearch.request
    enricher, target = Enricher(model), f"{opensearch.url}/{name}"
    template = {"mappings": enricher.mapping()} if mapped_in == "the template" else {}
    body = {"index_patterns": [name], "data_stream": {}, "template": template}
    request("PUT", "_index_template", name, body=body)
    request("PUT", "_data_stream", name)

    def add(document):
        request("POST", name, "_doc", body=document | {"@timestamp": "2026-01-01"}, refresh="true")

    try:
        if mapped_in == "the stream":
            [current] = request("GET", name, "_mapping").values()
            request("PUT", name, "_mapping", body=enricher.mapping(current["mappings"]))
        for document in enricher([thread(0), thread(1)]):
            add(document)
            request("POST", name, "_rollover")
        if mapped_in != "nothing":
            assert open_index(target).search("genre:forum").facets["forum"] == 2
        add(thread(2))
        assert api.enrich(open_index(target)).done == 1
        assert open_index(target).search("genre:forum").facets["forum"] == 3
    finally:
        request("DELETE", "_data_stream", name)
        request("DELETE", "_index_template", name)
