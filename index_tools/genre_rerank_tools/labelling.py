"""Picks the pages most worth labelling, and writes them as a CSV that `train` reads."""

import heapq
import os
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from genre_rerank import Result
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.tables import write_table

SHORTLIST = 10  # times the number wanted, to leave a choice of sites and genres


class Candidate(NamedTuple):
    entry: Entry
    title: str
    result: Result

    @property
    def margin(self) -> float:
        """Small where the model is torn between two genres."""
        first, second = heapq.nlargest(2, [*self.result.scores.values(), 0.0])
        return abs(first - 0.5) if len(self.result.genres) > 1 else first - second


def most_worth_labelling(candidates: Iterable[Candidate], wanted: int) -> list[Candidate]:
    """The least certain pages, a site at a time: one site's pages all teach the same lesson."""
    shortlist = heapq.nsmallest(SHORTLIST * wanted, candidates, key=lambda each: each.margin)
    turns = defaultdict[str, "count[int]"](count)
    return sorted(shortlist, key=lambda each: next(turns[_site(each.entry)]))[:wanted]


def write_sheet(path: Path, chosen: list[Candidate]) -> None:
    """Pages that have no file of their own are saved in a folder beside the sheet."""
    folder, rows = path.with_name(f"{path.stem}-pages"), []
    for number, (entry, title, result) in enumerate(chosen, 1):
        file = entry.path or _saved(entry, folder, number)
        same_drive = file.absolute().anchor == path.absolute().anchor
        name = os.path.relpath(file.resolve(), path.resolve().parent) if same_drive else str(file)
        guess = "|".join(result.genres), f"{max(result.scores.values()):.0%}"
        rows.append(["", *guess, title, entry.page.url, entry.site or "", name])
    write_table(path, ["genre", "guess", "confidence", "title", "url", "site", "path"], rows)


def _site(entry: Entry) -> str:
    return entry.site or "".join(entry.page.url.split("/")[2:3]) or entry.page.id


def _saved(entry: Entry, folder: Path, number: int) -> Path:
    page = entry.page
    folder.mkdir(exist_ok=True)
    file = folder / f"{number:04}.{'html' if page.has_html else 'txt'}"
    with file.open("xb") as saved:
        saved.write((page.html or page.text).encode(errors="replace"))
    return file
