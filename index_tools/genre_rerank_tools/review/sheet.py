"""The CSV that a person fills in, and that `extend` and `train` then read."""

import os
from pathlib import Path

from genre_rerank_tools.review.choosing import Candidate
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.tables import write_table

GUESS_COLUMNS = ("guess", "guess_subgenre", "confidence", "second_guess")
COLUMNS = ("genre", *GUESS_COLUMNS, "title", "url", "site", "path")


def pages_folder(sheet: Path) -> Path:
    """Where pages that have no file of their own are saved."""
    return sheet.with_name(f"{sheet.stem}-pages")


def write_sheet(sheet: Path, chosen: list[Candidate]) -> None:
    rows = []
    for number, candidate in enumerate(chosen, 1):
        entry = candidate.entry
        file = entry.path or _saved(entry, pages_folder(sheet) / f"{number:04}")
        page = candidate.guess.title, entry.page.url, entry.site or "", _relative(file, sheet)
        rows.append(["", *_guess(candidate), *page])
    write_table(sheet, COLUMNS, rows)


def _guess(candidate: Candidate) -> list[str]:
    result = candidate.guess.result
    if not result.genres:
        return ["none", "", "", ""]
    finest = result.subgenre or result.genres[0]
    second = next((name for name in candidate.likeliest if name != finest), "")
    confidence = f"{result.scores[finest]:.0%}"
    return ["|".join(result.genres), "|".join(result.subgenres), confidence, second]


def _relative(file: Path, sheet: Path) -> str:
    same_drive = file.absolute().anchor == sheet.absolute().anchor
    return os.path.relpath(file.resolve(), sheet.resolve().parent) if same_drive else str(file)


def _saved(entry: Entry, stem: Path) -> Path:
    page = entry.page
    file = stem.with_suffix(".pdf" if entry.pdf else ".html" if page.has_html else ".txt")
    file.parent.mkdir(exist_ok=True)
    with file.open("xb") as saved:
        saved.write(entry.pdf or (page.html or page.text).encode(errors="replace"))
    return file
