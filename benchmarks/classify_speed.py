"""Pages a second against two peers, through each interface, and the time to start.

Needs `pip install rs-trafilatura`. The pages are sets that the bundled model was not trained on,
and `wcxb`, which it was.
"""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx
import rs_trafilatura
import trafilatura
from common import COMMAND, parser, race, run, seconds, table
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.svm import LinearSVC

from genre_rerank import GenreModel, Page
from genre_rerank_tools import read_sources

JSON = {"content-type": "application/json"}
ROUND = 100  # pages; the contenders take turns this often


def load(listing: Path) -> list[tuple[str, str]]:
    return [(page.html, page.url) for page in (entry.load() for entry in read_sources([listing]))]


def library(name: str, pages: list[tuple[str, str]], model: GenreModel) -> list[object]:
    ngrams = HashingVectorizer(analyzer="char", ngram_range=(3, 5))
    svm = LinearSVC().fit(
        ngrams.transform(list(model.palette.genres) * 4), model.palette.genres * 4
    )
    contenders = {
        "ours": lambda html, url: model.classify([Page(html=html, url=url)]),
        "rs": lambda html, url: rs_trafilatura.extract(html, url=url).page_type,
        "sk": lambda html, url: svm.predict(ngrams.transform([trafilatura.extract(html) or ""])),
    }
    taken = dict.fromkeys(contenders, 0.0)
    for start in range(0, len(pages), ROUND):
        for contender, classify in contenders.items():
            began = time.perf_counter()
            for page in pages[start : start + ROUND]:
                classify(*page)
            taken[contender] += time.perf_counter() - began
    ours, *peers = (1000 * each / len(pages) for each in taken.values())
    return [
        f"{name}, {len(pages):,}",
        f"{ours:.1f}",
        *(f"{p:.1f} ({p / ours:.1f}x)" for p in peers),
    ]


def command_line(listing: Path, pages: list[tuple[str, str]]) -> None:
    jobs = {n: partial(run, "classify", listing, listing, "--workers", n) for n in (1, 2)}
    one, two = (2 * len(pages) / each for each in race(jobs, 3).values())
    peer = len(pages) / seconds(lambda: [rs_trafilatura.extract(h, url=u) for h, u in pages])
    rows = [["1 worker", f"{one:.0f}", f"{one / peer:.1f}x rs-trafilatura"]]
    table(
        ["`classify`", "pages a second", ""],
        [*rows, ["2 workers", f"{two:.0f}", f"{two / one:.2f}x"]],
    )


def start_up(page: Path, index: Path) -> None:
    jobs = {
        "import numpy": partial(subprocess.run, [sys.executable, "-c", "import numpy"]),
        "search": partial(run, "search", "battery", "--prefer", "forum", "--index", index),
        "classify one page": partial(run, "classify", page),
    }
    times = race(jobs, 15)
    rows = (
        [name, f"{1000 * t:.0f}", f"{t / times['import numpy']:.1f}x"] for name, t in times.items()
    )
    table(["whole process", "ms", ""], rows)


@contextmanager
def serving(*options: object) -> Iterator[httpx.Client]:
    command = [*COMMAND, "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        address = server.stderr.readline().split()[-1]
        try:
            yield httpx.Client(base_url=address, headers=JSON, timeout=60)
        finally:
            server.terminate()


def service(index: Path, workers: int, pages: list[tuple[str, str]], model: GenreModel) -> list:
    records = [{"html": html, "url": url} for html, url in pages]
    bodies = [json.dumps({"pages": records[i : i + 50]}).encode() for i in range(0, len(pages), 50)]

    def direct() -> None:
        model.classify(Page(**record) for record in records)

    def over_http() -> None:
        for body in bodies:
            client.post("/classify", content=body).raise_for_status()

    def search() -> None:
        client.get("/search", params={"q": "battery", "prefer": "forum"}).raise_for_status()

    with serving("--index", index, "--workers", workers) as client:
        times = race({"library": direct, "http": over_http}, 3)
        idle, busy = [seconds(search) for _ in range(50)], []
        (classifying := threading.Thread(target=over_http)).start()
        while classifying.is_alive():
            busy.append(seconds(search))
            time.sleep(0.05)
    latencies = median(idle), median(busy), quantiles(busy, n=20)[-1]
    share = times["library"] / times["http"]
    return [workers, f"{share:.0%}", *(f"{1000 * each:.0f}" for each in latencies)]


def main() -> None:
    data, model = parser(__doc__).parse_args().data, GenreModel.load()
    listing = data / "wcxb/labels.csv"
    pages = load(listing)
    others = {"unlabelled": "pages.csv", "recipes": "labels.csv", "webkb-course": "labels.csv"}
    sets = {"wcxb": pages} | {name: load(data / name / file) for name, file in others.items()}
    header = ["ms a page", "genre-rerank", "rs-trafilatura", "trafilatura and scikit-learn"]
    table(header, (library(name, each, model) for name, each in sets.items()))
    command_line(listing, pages)
    with TemporaryDirectory() as scratch:
        run("index", listing, "--index", scratch)
        start_up(data / "wcxb/pages/0001.html.gz", Path(scratch))
        header = ["`serve` workers", "of the library", "search, ms", "while classifying", "p95"]
        table(header, (service(Path(scratch), workers, pages, model) for workers in (1, 2)))


if __name__ == "__main__":
    main()
