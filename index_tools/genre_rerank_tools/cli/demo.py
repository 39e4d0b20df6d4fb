"""The `demo` command."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from genre_rerank import Preference
from genre_rerank_tools import Classifier, Hit, index_pages, open_index

PAGES = Path(__file__).parents[1] / "demo" / "pages.csv"
QUERY, GENRE = "e-bike battery charger", "forum"
SHOWN = 4


def demo(
    index: Annotated[Path | None, Option(help="Keep the index in this folder.")] = None,
) -> None:
    """Index a few made-up pages, and show one query with and without a preferred genre."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        opened = open_index(index or Path(scratch))
        with Classifier(workers=1) as classifier:
            summary = index_pages(opened, PAGES, classifier=classifier)
        plain, preferred = (opened.search(QUERY, w, size=SHOWN) for w in (None, Preference(GENRE)))
    print(f"Indexed {summary.done} made-up sample pages. The query is: {QUERY}")
    _print_hits("By topic alone", plain.hits)
    _print_hits(f"With --prefer {GENRE}", preferred.hits)
    print("\nNow with your own pages:")
    print("  genre-rerank index FOLDER")
    print(f'  genre-rerank search "your words" --prefer {GENRE} --without product')


def _print_hits(heading: str, hits: list[Hit]) -> None:
    print(f"\n{heading}")
    for rank, hit in enumerate(hits, 1):
        print(f"  {rank}  {hit.genre or '-':11} {hit.title}")
