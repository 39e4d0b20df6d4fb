"""Pages a second against rs-trafilatura, through each interface, and the time to start.

Needs `pip install rs-trafilatura`, and Linux, to hold a run to one core. The code was tuned on
`wcxb` and `webkb-course` alone.
"""

import json
import os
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
from common import COMMAND, parser, race, run, seconds, table

from genre_rerank import GenreModel, Page
from genre_rerank_tools import read_sources
from genre_rerank_tools.workers.pool import BATCH

JSON = {"content-type": "application/json"}
ROUND = 100  # pages; the contenders take turns this often
COMMAND_PAGES = 3000
UNTUNED = ("recipes", "news", "products", "forums-and-articles")


def load(listing: Path) -> list[tuple[str, str]]:
    return [(page.html, page.url) for page in (entry.load() for entry in read_sources([listing]))]


def library(name: str, pages: list[tuple[str, str]], model: GenreModel) -> list[object]:
    def with_text(some: list[tuple[str, str]]) -> None:
        for start in range(0, len(some), BATCH):
            batch = [Page(html=html, url=url) for html, url in some[start : start + BATCH]]
            [page.searchable_text for page in batch], model.classify(batch)

    contenders = {
        "peer": lambda some: [rs_trafilatura.extract(html, url=url) for html, url in some],
        "in batches": lambda some: model.classify(Page(html=html, url=url) for html, url in some),
        "singly": lambda some: [model.classify([Page(html=html, url=url)]) for html, url in some],
        "with text": with_text,
    }
    taken = dict.fromkeys(contenders, 0.0)
    for start in range(0, len(pages), ROUND):
        for contender, classify in contenders.items():
            taken[contender] += seconds(partial(classify, pages[start : start + ROUND]))
    peer, *ours = (1000 * each / len(pages) for each in taken.values())
    return [f"{name}, {len(pages):,}", f"{peer:.1f}", *(f"{t:.2f} ({peer / t:.1f}x)" for t in ours)]


def command_line(listings: list[Path]) -> list[object]:
    """From the gzipped files, with start-up. The peer is handed decoded pages, and started."""
    pages = [page for listing in listings for page in load(listing)]
    copies, cores = -(-COMMAND_PAGES // len(pages)), os.sched_getaffinity(0)

    def on_one_core() -> None:
        os.sched_setaffinity(0, {min(cores)})
        run("classify", *listings * copies, "--workers", 1)
        os.sched_setaffinity(0, cores)

    jobs = {
        "peer": lambda: [rs_trafilatura.extract(html, url=url) for html, url in pages],
        "one": on_one_core,
        "two": partial(run, "classify", *listings * copies, "--workers", 2),
    }
    times = race(jobs, 2)
    peer, (one, two) = (
        len(pages) / times["peer"],
        (copies * len(pages) / times[n] for n in ("one", "two")),
    )
    names = ", ".join(listing.parent.name for listing in listings)
    return [names, f"{one:.0f} ({one / peer:.1f}x)", f"{two:.0f}"]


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
    listing, small = data / "wcxb/labels.csv", data / "webkb-course/labels.csv"
    untuned = [data / "unlabelled/pages.csv", *(data / name / "labels.csv" for name in UNTUNED)]
    pages = load(listing)
    sets = {
        "untuned": [page for each in untuned for page in load(each)],
        "wcxb": pages,
        "webkb-course": load(small),
    }
    header = ["ms a page", "rs-trafilatura", "in batches", "a page a call", "with the text"]
    table(header, (library(name, each, model) for name, each in sets.items()))
    header = ["`classify`, pages a second", "one core", "two workers"]
    table(header, map(command_line, (untuned, [listing], [small])))
    with TemporaryDirectory() as scratch:
        run("index", listing, "--index", scratch)
        start_up(data / "wcxb/pages/0001.html.gz", Path(scratch))
        header = ["`serve` workers", "of the library", "search, ms", "while classifying", "p95"]
        table(
            header, (service(Path(scratch), workers, sets["untuned"], model) for workers in (1, 2))
        )


if __name__ == "__main__":
    main()
