"""The `index` command."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from typer import Option

from genre_rerank_tools import Classifier, Entry, Index
from genre_rerank_tools.cli.options import Sources, Target, Work, entries_of
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.sources.reading import count_entries
from genre_rerank_tools.workers.tasks import prepare


def index(
    sources: Sources,
    target: Target,
    work: Work,
    main_text: Annotated[
        bool, Option("--main-text", help="Store trafilatura's main text: cleaner, far slower.")
    ] = False,
    analyzer: Annotated[
        str | None, Option(help="For a new index: a language, or standard.  [default: english]")
    ] = None,
) -> None:
    """Classify pages and add them to an index. A page indexed again replaces itself."""
    entries, opened = entries_of(sources), target.open(analyzer=analyzer)
    with work.classifier() as classifier, Tally(lambda: count_entries(sources)) as tally:
        fill(opened, entries, classifier, tally, main_text)
    tally.finish()


def fill(
    index: Index, entries: Iterable[Entry], classifier: Classifier, tally: Tally, main_text: bool
) -> None:
    prepared = classifier.map(partial(prepare, main_text=main_text), tally.without_skips(entries))
    documents = (document for _, document in tally.without_failures(prepared))
    for document, refusal in index.write(documents, classifier.model):
        if refusal:
            tally.fail(document.id, refusal)
        else:
            tally.count(document.id, document.result)
