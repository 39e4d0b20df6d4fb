"""What the benchmarks share: their data, their clocks and their tables."""

import argparse
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from genre_rerank import Registry, Result, from_stored
from genre_rerank.learning import Corpus, Example, cross_validate, train
from genre_rerank_tools import read_sources
from genre_rerank_tools.workers.sampling import in_workers

WEB = ("labels.csv", "text-1.jsonl.gz", "text-2.jsonl.gz")
COMMAND = [sys.executable, "-m", "genre_rerank_tools"]
train_quietly = partial(train, on_unused=lambda *_: None)


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, required=True, help="the folder of labelled sets")
    return arguments


def examples(data: Path, *sets: str) -> list[Example]:
    files = [
        next(iter((data / name).glob("*.jsonl.gz")), data / name / "labels.csv") for name in sets
    ]
    return [Example(entry.load(), entry.genres, entry.site) for entry in read_sources(files)]


def passages(data: Path, length: int) -> Iterator[dict[str, str]]:
    """Endless distinct documents, cut at random from the text of real pages."""
    pages = (example.page.without_html() for example in examples(data, "wcxb"))
    long_enough = [page for page in pages if len(page.text) > length]
    chance = random.Random(0)
    for number in range(10**9):
        page = chance.choice(long_enough)
        start = chance.randrange(len(page.text) - length)
        text = page.text[start : start + length]
        yield {"url": f"{page.url}?passage={number}", "title": page.title, "text": text}


def web_examples(data: Path) -> list[Example]:
    """The pages of the bundled model. Each is loaded when it is needed."""
    entries = read_sources(data / "web" / name for name in WEB)
    usable = (entry for entry in entries if not (entry.skipped or entry.failed))
    return [Example(e.page, e.genres, e.site, e.subgenres, e.also, e.load) for e in usable]


def held_out(data: Path, cache: Path | None = None) -> dict[str, Result]:
    """Each web page's result, by id, from a model that never saw its site. Takes some minutes."""
    if cache and cache.exists():
        lines = map(json.loads, cache.read_text("utf-8").splitlines())
        return {line["id"]: from_stored(line | {"label": line["genre"]}) for line in lines}
    corpus = Corpus(web_examples(data), in_workers)
    results = cross_validate(corpus, Registry().method("default"))
    by_id = {
        example.page.id: result for example, result in zip(corpus.examples, results, strict=True)
    }
    if cache:
        save_held_out(cache, by_id)
    return by_id


def save_held_out(cache: Path, results: dict[str, Result]) -> None:
    with cache.open("w", encoding="utf-8") as file:
        for name, result in results.items():
            names = {"id": name, "genre": result.genre, "subgenre": result.subgenre}
            print(json.dumps(names | {"scores": result.scores}), file=file)


def written(refusals: Iterable[tuple[object, object]]) -> None:
    """A figure for an index with documents missing would be wrong."""
    for _, refusal in refusals:
        if refusal:
            sys.exit(f"a document was refused: {refusal}")


def seconds(job: Callable[[], Any]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(jobs: dict[str, Callable[[], Any]], rounds: int) -> dict[str, float]:
    """Median seconds. The jobs take turns, so that a noisy machine slows them alike."""
    times = [{name: seconds(job) for name, job in jobs.items()} for _ in range(rounds)]
    return {name: median(each[name] for each in times) for name in jobs}


def run(*arguments: object) -> None:
    subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True)


def watched(*arguments: object) -> tuple[float, float, float]:
    """A command's seconds, and the peak MB of its own process and of its largest worker."""
    start, own, worker = time.perf_counter(), 0, 0
    process = psutil.Popen([*COMMAND, *map(str, arguments)])
    while process.poll() is None:
        with suppress(psutil.Error):
            own = max(own, _private_memory(process))
            worker = max([worker, *map(_private_memory, process.children())])
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"{arguments[0]} exited with {process.returncode}")
    return time.perf_counter() - start, own / 1e6, worker / 1e6


def _private_memory(process: psutil.Process) -> int:
    memory = process.memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))  # mapped files are the system's cache


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
