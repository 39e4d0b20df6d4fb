"""Pages a second against two peers, through each interface, and the time to start.

Needs `pip install rs-trafilatura`. The pages are sets that the bundled model was not trained on,
and `wcxb`, which it was.
"""

import json
import subprocess
import sys
import threading
import time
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

ROUND = 20  # pages; the contenders take turns this often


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


def service(index: Path, pages: list[tuple[str, str]], model: GenreModel) -> None:
    arguments = [*COMMAND, "serve", "--index", str(index), "--port", "0", "--workers", "1"]
    batches = [
        [{"html": h, "url": u} for h, u in pages[i : i + 50]] for i in range(0, len(pages), 50)
    ]
    bodies = [json.dumps({"pages": batch}).encode() for batch in batches]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        address, headers = (
            server.stderr.readline().split()[-1],
            {"content-type": "application/json"},
        )
        client = httpx.Client(base_url=address, headers=headers, timeout=60)

        def over_http() -> None:
            for body in bodies:
                client.post("/classify", content=body).raise_for_status()

        def search() -> None:
            client.get("/search", params={"q": "battery", "prefer": "forum"}).raise_for_status()

        try:
            direct = lambda: model.classify(Page(html=h, url=u) for h, u in pages)  # noqa: E731
            times = race({"library": direct, "http": over_http}, 3)
            idle, busy = [seconds(search) for _ in range(50)], []
            (load_thread := threading.Thread(target=over_http)).start()
            while load_thread.is_alive():
                busy.append(seconds(search))
                time.sleep(0.05)
        finally:
            server.terminate()
    print(
        f"\nHTTP, one worker, batches of 50: {times['library'] / times['http']:.0%} of the library"
    )
    latency = median(idle), median(busy), quantiles(busy, n=20)[-1]
    print(
        "Search: {:.0f} ms idle; meanwhile {:.0f} ms, and {:.0f} ms at the 95th percentile".format(
            *(1000 * t for t in latency)
        )
    )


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
        service(Path(scratch), pages, model)


if __name__ == "__main__":
    main()
