"""`enrich` on documents of 5 KB, against the same updates with no classifying, and its rerun."""

from itertools import islice

from common import parser, passages, run, seconds, table, watched, written
from scratch_index import scratch_index

from genre_rerank import Enricher
from genre_rerank_tools.engines.server.bulk import Write, write_all
from genre_rerank_tools.engines.server.scrolling import scroll


def update_all(index, stored: dict) -> None:
    """The least that any tool must do: read each document's fields once, and write one field."""
    body = {"size": 500, "_source": ["url", "title", "text"], "seq_no_primary_term": True}

    def update(hit: dict) -> Write:
        action = {"_index": hit["_index"], "_id": hit["_id"]}
        version = {"if_seq_no": hit["_seq_no"], "if_primary_term": hit["_primary_term"]}
        return Write(None, {"update": action | version}, {"doc": {"page_genre": stored}})

    hits = scroll(index.connection, index.index, body)
    written(write_all(index.connection, map(update, hits)))
    index.connection.request("POST", index.index, "_refresh")


def measure(options, count: int) -> list[object]:
    documents = list(islice(passages(options.data, 5000), count))
    enricher = Enricher()
    [example] = enricher(documents[:1])
    with scratch_index(options.server, documents) as (index, target):
        index.connection.request("PUT", index.index, "_mapping", body=enricher.mapping())
        bare = seconds(lambda: update_all(index, example["page_genre"]))
    with scratch_index(options.server, documents) as (index, target):
        first, own, worker = watched("enrich", "--index", target)
        rerun = seconds(lambda: run("enrich", "--index", target))
    rates = f"{count / first:,.0f}", f"{count / bare:,.0f}", f"{bare / first:.0%}"
    return [f"{count:,}", *rates, f"{first / rerun:.1f}x", f"{own:.0f}", f"{worker:.0f}"]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--server", required=True, help="such as http://localhost:9200")
    arguments.add_argument("--documents", type=int, nargs="+", default=[10_000, 100_000])
    options = arguments.parse_args()
    header = ["documents", "a second", "with no classifying", "", "rerun", "main MB", "worker MB"]
    table(header, (measure(options, count) for count in options.documents))
