"""What a genre wish adds to a query: on a server, in the embedded engine, and in `rerank`."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from common import examples, parser, passages, race, table, written

from genre_rerank import Enricher, GenreModel, Preference, Result
from genre_rerank_tools import Document, Index, open_index
from genre_rerank_tools.workers.classifier import ModelFacts

WISH = Preference("forum")


def fill(index: Index, data: Path, count: int, length: int, results: list[Result]) -> None:
    """The genre scores are real ones, dealt out in turn."""
    pairs = islice(zip(passages(data, length), cycle(results)), count)
    documents = (Document(p["url"], p["url"], p["title"], p["text"], result) for p, result in pairs)
    written(index.write(documents, ModelFacts(GenreModel.load().palette, "")))


def on_server(index: Index) -> Iterator[list[object]]:
    request = partial(index.connection.request, "POST", index.index)
    request("_forcemerge", max_num_segments="5")
    facets = {"aggs": {"genres": {"terms": {"field": "page_genre.label"}}}}
    for words, extra in ("sourdough starter", {}), ("you your", facets), ("you your", {}):
        plain = {"query": {"match": {"text": words}}, "_source": ["url", "title"], **extra}
        bodies = {"plain": plain, "wished": WISH.apply(plain)}
        jobs = {
            n: partial(request, "_search", body=b, request_cache="false") for n, b in bodies.items()
        }
        race(jobs, 500)  # the JVM compiles as it goes
        before, after = (1000 * each for each in race(jobs, 300).values())
        name = f"{words}{', facets' * bool(extra)}"
        yield [
            name,
            f"{index.search(words).total:,}",
            f"{before:.1f}",
            f"{after:.1f}",
            f"{after / before:.2f}x",
        ]


def embedded(index: Index) -> Iterator[list[object]]:
    wishes = None, WISH, Preference({"forum": 1, "documentation": 0.5}, avoid="product")
    for words in "sourdough starter", "battery life", "best data", "the":
        times = race({str(w): partial(index.search, words, w) for w in wishes}, 15)
        yield [
            words,
            f"{index.search(words).total:,}",
            *(f"{1000 * t:.0f}" for t in times.values()),
        ]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--server", action="append", default=[], help="a URL; repeatable")
    options, enricher = arguments.parse_args(), Enricher()
    results = enricher.model.classify(example.page for example in examples(options.data, "wcxb"))
    hits = [
        {"_score": 100.0 - rank, "_source": {"page_genre": enricher.stored(result)}}
        for rank, result in enumerate(results[:100])
    ]
    print(f"rerank of 100 hits: {1000 * race({'': partial(WISH.rerank, hits)}, 500)['']:.2f} ms")
    for server in options.server:
        index = open_index(f"{server}/genre-rerank-query-benchmark")
        fill(index, options.data, 200_000, 600, results)
        table(
            [f"200,000 on {server}", "matches", "plain, ms", "--prefer, ms", ""], on_server(index)
        )
        index.connection.request("DELETE", index.index)
    with TemporaryDirectory() as scratch:
        fill(index := open_index(scratch), options.data, 1_000_000, 200, results)
        header = ["1,000,000 embedded, ms", "matches", "plain", "one genre", "three genres"]
        table(header, embedded(index))


if __name__ == "__main__":
    main()
