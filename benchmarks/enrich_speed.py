"""`enrich` on documents of 5 KB, against the same reads and updates with no classification."""

from itertools import islice

from common import parser, passages, seconds, table, watched, written

from genre_rerank import Enricher, Result
from genre_rerank_tools import open_index
from genre_rerank_tools.engines.server.backfill import Backfill
from genre_rerank_tools.engines.server.bulk import Write, write_all
from genre_rerank_tools.engines.server.sweeping import Update


def measure(options, count: int) -> list[object]:
    target = f"{options.server}/genre-rerank-enrich-benchmark"
    index, enricher = open_index(target), Enricher()
    fields = {"url": {"type": "keyword"}, "title": {"type": "text"}, "text": {"type": "text"}}
    settings = {"number_of_shards": 2, "number_of_replicas": 0}
    index.connection.request(
        "PUT", index.index, body={"settings": settings, "mappings": {"properties": fields}}
    )
    try:
        documents = list(islice(passages(options.data, 5000), count))
        writes = (Write(None, {"index": {"_index": index.index}}, each) for each in documents)
        written(write_all(index.connection, writes))
        index.connection.request("POST", index.index, "_refresh")
        taken, own, worker = watched("enrich", "--index", target)

        fixed = {"page_genre": enricher.stored(enricher.classify(documents[0])) | {"model": "none"}}
        backfill = Backfill(index)
        sweep = backfill.sweep(
            ["url", "title", "text"],
            lambda hits: (Update(h, Result(), {"doc": fixed}) for h in hits),
        )
        bare = seconds(lambda: sum(1 for _ in sweep.run(backfill.unscored("none"))))
    finally:
        index.connection.request("DELETE", index.index)
    rates = f"{count / taken:,.0f}", f"{count / bare:,.0f}", f"{bare / taken:.0%}"
    return [f"{count:,}", *rates, f"{own:.0f}", f"{worker:.0f}"]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--server", required=True, help="such as http://localhost:9200")
    options = arguments.parse_args()
    header = ["documents", "a second", "with no classification", "", "main MB", "worker MB"]
    table(header, (measure(options, count) for count in (10_000, 100_000)))
