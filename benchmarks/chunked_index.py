"""`enrich` on the WCXB pages, whole and cut into chunks as LangChain stores them.

The bundled model has seen these pages, so a model is trained on half of the sites and the other
half is indexed. Each page has one vote, which its chunks share. The chunks record no position.
"""

import zlib
from collections import defaultdict
from statistics import mean
from tempfile import TemporaryDirectory

from common import examples, parser, run, seconds, table, train_quietly
from scratch_index import scratch_index

from genre_rerank_tools.engines.server.scrolling import scroll

CHUNK, OVERLAP = 800, 100  # characters


def whole(page) -> list[dict]:
    return [{"text": page.text, "metadata": {"source": page.url, "title": page.title}}]


def chunked(page) -> list[dict]:
    [document] = whole(page)
    starts = range(0, max(len(page.text) - OVERLAP, 1), CHUNK - OVERLAP)
    return [document | {"text": page.text[start : start + CHUNK]} for start in starts]


def measure(server: str, pages: list, cut, *flags: str) -> list[object]:
    documents = [document for example in pages for document in cut(example.page.without_html())]
    labels = defaultdict(list)
    with scratch_index(server, documents) as (index, target):
        taken = seconds(lambda: run("enrich", "--index", target, *flags))
        body = {"size": 1000, "_source": ["metadata.source", "page_genre.label"]}
        for hit in scroll(index.connection, index.index, body):
            source = hit["_source"]
            labels[source["metadata"]["source"]].append(source.get("page_genre", {}).get("label"))
    accuracy = mean(
        mean(label in example.genres for label in labels[example.page.url]) for example in pages
    )
    split = sum(len(set(each)) > 1 for each in labels.values())
    return [f"{len(documents):,}", f"{accuracy:.1%}", split, f"{len(documents) / taken:,.0f}"]


def split_by_site(pages: list) -> tuple[list, list]:
    halves = [], []
    for example in pages:
        halves[zlib.crc32(example.site.encode()) % 2].append(example)
    return halves


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--server", required=True, help="such as http://localhost:9200")
    arguments.add_argument("--pages", type=int, help="use this many held-out pages, not all")
    options = arguments.parse_args()
    by_url = {each.page.url: each for each in examples(options.data, "wcxb") if each.page.url}
    training, held_out = split_by_site(list(by_url.values()))
    cases = {
        "Whole pages": (whole,),
        "Chunks, judged by page": (chunked,),
        "Chunks, judged one by one with no URL": (chunked, "--url-field", ""),
    }
    with TemporaryDirectory() as folder:
        model = f"{folder}/half.model"
        train_quietly(training).save(model)
        rows = (
            [name, *measure(options.server, held_out[: options.pages], *case, "--model", model)]
            for name, case in cases.items()
        )
        table(["", "documents", "accuracy", "pages in two genres", "documents a second"], rows)
