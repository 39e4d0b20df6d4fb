"""`index` on `wcxb` and on many copies of it: time should be linear, and memory near flat."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

from common import parser, table, watched

from genre_rerank_tools import read_sources


def measure(data: Path, copies: int) -> list[object]:
    entries = list(read_sources([data / "wcxb/labels.csv"]))
    rows = [(f"{n}-{e.page.id}", e.page.url, e.path) for n in range(copies) for e in entries]
    with TemporaryDirectory() as scratch:
        with Path(scratch, "pages.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "url", "path"), *rows])
        taken, own, worker = watched("index", file.name, "--index", Path(scratch, "index"))
    return [f"{len(rows):,}", *(f"{each:.0f}" for each in (taken, len(rows) / taken, own, worker))]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--copies", type=int, nargs="+", default=[1, 10, 30])
    arguments = options.parse_args()
    header = ["pages", "seconds", "pages a second", "main MB", "worker MB"]
    table(header, (measure(arguments.data, copies) for copies in arguments.copies))
