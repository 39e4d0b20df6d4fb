"""The `demo` command."""

from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Annotated

from typer import Option

from genre_rerank import Preference
from genre_rerank_tools import Classifier, Hit, index_pages, open_index
from genre_rerank_tools.cli.terminal import print_table

PAGES = Path(__file__).parents[1] / "demo" / "pages.csv"
QUERY, GENRE = "e-bike battery charger", "forum"
SHOWN = 6


def demo(
    index: Annotated[Path | None, Option(help="Keep the index in this folder.")] = None,
) -> None:
    """Index a few made-up pages, and show one query with and without a preferred genre."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        opened = open_index(index or Path(scratch))
        with Classifier(workers=1) as classifier:
            summary = index_pages(opened, PAGES, classifier=classifier)
        plain, preferred = (opened.search(QUERY, w, size=SHOWN) for w in (None, Preference(GENRE)))
    print(f"Indexed {summary.done} made-up sample pages. The query is: {QUERY}\n")
    pairs = enumerate(zip(plain.hits, preferred.hits, strict=True), 1)
    rows = [[str(rank), *_cells(left), *_cells(right)] for rank, (left, right) in pairs]
    print_table(["", "By topic alone", "", f"With --prefer {GENRE}", ""], rows)
    print("\nNow with your own pages:")
    print("  genre-rerank index FOLDER")
    print(f'  genre-rerank search "your words" --prefer {GENRE} --without product')


def _cells(hit: Hit) -> list[str]:
    return [shorten(hit.title, 30, placeholder="..."), hit.genre or "-"]
