"""What a preference adds to a query: on a server, in the embedded engine, and in `rerank`."""

import uuid
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from common import examples, parser, passages, race, table, written

from genre_rerank import GenreModel, Preference, Result
from genre_rerank_tools import Document, Index, open_index
from genre_rerank_tools.engines.server.index import ServerIndex
from genre_rerank_tools.workers.classifier import ModelFacts

PREFERENCES = {
    "a genre": Preference("product"),
    "a family": Preference("forum"),
    "a subgenre": Preference("question"),
    "three genres": Preference({"forum": 1, "manual": 0.5}, avoid="product"),
}
FACETS = {"aggs": {"genres": {"terms": {"field": "page_genre.label"}}}}
SERVER_QUERIES = [("sourdough starter", {}), ("you your", FACETS), ("you your", {})]
EMBEDDED_QUERIES = ["sourdough starter", "battery life", "best data", "the", ""]


def fill(index: Index, data: Path, count: int, length: int, results: list[Result]) -> None:
    """The genre scores are real ones, dealt out in turn."""
    pairs = islice(zip(passages(data, length), cycle(results)), count)
    documents = (Document(p["url"], p["url"], p["title"], p["text"], result) for p, result in pairs)
    written(index.write(documents, ModelFacts(GenreModel.load().palette, "")))


def as_in_first_release(body: dict) -> dict:
    """The request that 0.1.0 sent for one genre: the cost that a preference must not exceed."""
    rising = {"field": "page_genre.scores.product", "factor": 5.0, "missing": 0}
    functions = [{"weight": 0.2}, {"field_value_factor": rising}]
    weighted = {"query": body["query"], "functions": functions, "score_mode": "max", "max_boost": 1}
    return body | {"query": {"function_score": weighted}}


def cells(times: dict[str, float]) -> list[str]:
    """The first job's milliseconds, and each other's time as a multiple of that."""
    plain, *others = times.values()
    return [f"{1000 * plain:.1f}", *(f"{each / plain:.2f}x" for each in others)]


def on_server(index: ServerIndex, rounds: int) -> Iterator[list[str]]:
    request = partial(index.connection.request, "POST", index.index)
    request("_forcemerge", max_num_segments="5")
    for words, extra in SERVER_QUERIES:
        plain = {"query": {"match": {"text": words}}, "_source": ["url", "title"], **extra}
        bodies = {"plain": plain, "0.1.0": as_in_first_release(plain)}
        bodies |= {name: preference.apply(plain) for name, preference in PREFERENCES.items()}
        search = partial(request, "_search", request_cache="false")
        jobs = {name: partial(search, body=body) for name, body in bodies.items()}
        race(jobs, 2 * rounds)  # the JVM compiles as it goes
        matches = request("_count", body={"query": plain["query"]})["count"]
        yield [f"{words}, facets" if extra else words, f"{matches:,}", *cells(race(jobs, rounds))]


def embedded(index: Index, rounds: int) -> Iterator[list[str]]:
    preferences = {"plain": None, **PREFERENCES}
    for words in EMBEDDED_QUERIES:
        jobs = {name: partial(index.search, words, each) for name, each in preferences.items()}
        yield [words or "(empty)", f"{index.search(words).total:,}", *cells(race(jobs, rounds))]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--server", action="append", default=[], help="a URL; repeatable")
    arguments.add_argument("--documents", type=int, default=200_000)
    arguments.add_argument("--rounds", type=int, default=200)
    options, model = arguments.parse_args(), GenreModel.load()
    pages = (example.page for example in examples(options.data, "wcxb"))
    results, facts = model.classify(islice(pages, options.documents)), ModelFacts(model.palette, "")
    hits = [
        {"_score": 100.0 - rank, "_source": {"page_genre": facts.stored(result)}}
        for rank, result in enumerate(results[:100])
    ]
    [seconds] = race({"": partial(PREFERENCES["a family"].rerank, hits)}, options.rounds).values()
    print(f"rerank of {len(hits)} hits: {1000 * seconds:.2f} ms")
    for server in options.server:
        index = open_index(f"{server}/genre-rerank-benchmark-{uuid.uuid4().hex[:8]}")
        header = [f"{options.documents:,} on {server}", "matches", "plain, ms", "a genre in 0.1.0"]
        try:
            fill(index, options.data, options.documents, 600, results)
            table([*header, *PREFERENCES], on_server(index, options.rounds))
        finally:
            index.connection.request("DELETE", index.index, ignore_unavailable="true")
    with TemporaryDirectory() as scratch:
        fill(index := open_index(scratch), options.data, 5 * options.documents, 200, results)
        header = [f"{5 * options.documents:,} embedded", "matches", "plain, ms"]
        table([*header, *PREFERENCES], embedded(index, options.rounds))


if __name__ == "__main__":
    main()
