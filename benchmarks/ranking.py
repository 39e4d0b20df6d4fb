"""The known-item test, through the embedded engine, with out-of-fold genre scores.

A query is two words of a page's title, and the wish is that page's true genre. The queries are
simulated. Settings are chosen on one half of the sites and reported on the other.
"""

import random
import re
import zlib
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from common import MODERN, examples, parser, table, written

from genre_rerank import Preference, Registry, Result
from genre_rerank.learning import Corpus, cross_validate
from genre_rerank_tools import Document, Index, open_index
from genre_rerank_tools.workers.classifier import ModelFacts

LEAST_PAGES = 20
QUERIES_PER_PAGE = 2
LEAST_SHARE = 0.82  # a margin over the 0.80 that the other half must reach


class Query(NamedTuple):
    words: str
    page: str
    genre: str
    other_genre: str
    site: str
    reachable: int
    """How many of the top 10 could be in the genre."""


def build(folder: Path, corpus: Corpus, results: list[Result]) -> Index:
    pages = (example.page.replace() for example in corpus.examples)
    documents = (
        Document(str(number), page.url, page.title, page.searchable_text, result)
        for number, (page, result) in enumerate(zip(pages, results, strict=True))
    )
    index = open_index(folder)
    written(index.write(documents, ModelFacts(corpus.palette, "out-of-fold")))
    return index


def make_queries(corpus: Corpus, truth: Index) -> list[Query]:
    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z]{3,}", text.lower()))

    pages = sorted(truth.pages(), key=lambda page: int(page.id))
    frequency = Counter(word for page in pages for word in words(f"{page.title} {page.text}"))
    chance, queries = random.Random(0), []
    for page, (genre,), site in zip(pages, corpus.labels, corpus.sites, strict=True):
        usable = sorted(word for word in words(page.title) if frequency[word] >= LEAST_PAGES)
        for _ in range(QUERIES_PER_PAGE * (len(usable) >= 2)):
            text = " ".join(chance.sample(usable, 2))
            other = chance.choice([each for each in corpus.palette.genres if each != genre])
            reachable = min(10, truth.search(text, size=0).facets[genre])
            queries.append(Query(text, page.id, genre, other, site, reachable))
    return queries


def outcomes(
    index: Index, corpus: Corpus, queries: list[Query], wish: Callable[[Query], Preference]
) -> np.ndarray:
    """For each query: the reciprocal rank, the true genre's share, and the other genre's."""
    rows = []
    for query in queries:
        top = [hit.id for hit in index.search(query.words, wish(query)).hits]
        genres = Counter(corpus.labels[int(page)][0] for page in top)
        rank = 1 / (top.index(query.page) + 1) if query.page in top else 0
        rows.append([rank, genres[query.genre] / query.reachable, genres[query.other_genre] / 10])
    return np.array(rows)


def averages(values: np.ndarray, queries: list[Query]) -> np.ndarray:
    """Per genre, then over genres: row 0 as measured, then 1,000 resamples of whole sites."""
    sites = np.unique([query.site for query in queries], return_inverse=True)[1]
    count = sites.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 1000)
    weights = np.vstack([np.ones(count), draws])[:, sites]
    genres = np.array([query.genre for query in queries])
    parts = [(weights[:, genres == g], values[genres == g]) for g in np.unique(genres)]
    return np.mean([w @ v / w.sum(axis=1, keepdims=True) for w, v in parts], axis=0)


def shown(samples: np.ndarray, sign: str = "") -> str:
    low, high = np.quantile(samples[1:], [0.025, 0.975])
    return f"{samples[0]:{sign}.3f} ({low:.3f} to {high:.3f})"


def tune(index: Index, corpus: Corpus, queries: list[Query]) -> None:
    rows = []
    for floor, saturation in product((0.1, 0.2, 0.35, 0.5), (0.15, 0.2, 0.25, 0.3, 0.5)):
        settings = {"strength": 1 - floor, "saturation": saturation}
        found = outcomes(index, corpus, queries, lambda q, s=settings: Preference(q.genre, **s))
        rows.append([floor, saturation, *averages(found, queries)[0, :2].tolist()])
    table(["floor", "saturation", "MRR@10", "share"], rows)
    best = max((row for row in rows if row[3] >= LEAST_SHARE), key=lambda row: row[2])
    print(f"\nBest with a share of {LEAST_SHARE} or more: floor {best[0]}, saturation {best[1]}")


def report(index: Index, truth: Index, corpus: Corpus, queries: list[Query]) -> None:
    rankings = {
        "BM25 alone": (index, lambda q: Preference()),
        "`--only`, the hard filter": (index, lambda q: Preference(only=q.genre)),
        "`--prefer`": (index, lambda q: Preference(q.genre)),
        "Filter on the true label (the limit)": (truth, lambda q: Preference(only=q.genre)),
        "`--prefer` a wrong genre": (index, lambda q: Preference(q.other_genre)),
        "`--only` a wrong genre": (index, lambda q: Preference(only=q.other_genre)),
        "`--avoid` another genre": (index, lambda q: Preference(avoid=q.other_genre)),
    }
    found = {
        n: averages(outcomes(i, corpus, queries, w), queries) for n, (i, w) in rankings.items()
    }
    rows = [[name, shown(each[:, 0]), *each[0, 1:].tolist()] for name, each in found.items()]
    table([f"{len(queries):,} queries", "MRR@10", "share", "share of the other genre"], rows)
    plain, hard, preferred, *_ = (each[:, 0] for each in found.values())
    print(f"\n`--prefer` over BM25: {shown(preferred - plain, '+')}")
    print(f"`--prefer` over the hard filter: {shown(preferred - hard, '+')}")


def main() -> None:
    corpus = Corpus(examples(parser(__doc__).parse_args().data, *MODERN))
    results = cross_validate(corpus, Registry().method("default"))
    with TemporaryDirectory() as scratch:
        index = build(Path(scratch, "scored"), corpus, results)
        labels = [Result((genre,), {genre: 1.0}) for (genre,) in corpus.labels]
        truth = build(Path(scratch, "true"), corpus, labels)
        queries = make_queries(corpus, truth)
        halves = [[q for q in queries if zlib.crc32(q.site.encode()) % 2 == h] for h in (0, 1)]
        tune(index, corpus, halves[0])
        report(index, truth, corpus, halves[1])


if __name__ == "__main__":
    main()
