"""The `evaluate` command."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from genre_rerank import Method, ModelError, Page, Palette, Registry, Result
from genre_rerank_tools import Entry
from genre_rerank_tools.cli.labelled import PatternFile, corpus_of, labelled_entries
from genre_rerank_tools.cli.method_options import MethodOptions
from genre_rerank_tools.cli.options import AsJson, Sources, Work
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import plain, print_json, print_table, say
from genre_rerank_tools.extras import require_extra
from genre_rerank_tools.workers.classifier import as_result
from genre_rerank_tools.workers.tasks import classify_entries

if TYPE_CHECKING:
    from genre_rerank.learning import Corpus
    from genre_rerank_tools.reporting.report import Report

FOLDS = 5


@dataclass
class Test:
    folds: Annotated[int | None, Option(min=2, help="Cross-validate, and use no model.")] = None
    split: Annotated[Literal["site", "page"], Option(help="What a fold keeps together.")] = "site"
    text_only: Annotated[bool, Option("--text-only", help="Judge by URL, title and text.")] = False
    no_url: Annotated[bool, Option("--no-url", help="Judge without the URL.")] = False
    ablate: Annotated[bool, Option("--ablate", help="Leave out each featurizer in turn.")] = False
    features: Annotated[int, Option(min=0, help="List this many by information gain.")] = 0

    def stripped(self, page: Page) -> Page:
        page = page.replace(url=None) if self.no_url else page.replace()
        return page.without_html() if self.text_only else page

    def __str__(self) -> str:
        return ", text only" * self.text_only + ", no URL" * self.no_url


def evaluate(
    sources: Sources,
    test: Test,
    options: MethodOptions,
    work: Work,
    patterns: PatternFile = None,
    report: Annotated[Path | None, Option(help="Also write an HTML report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model on labelled pages, or a method by cross-validation."""
    folded = bool(test.folds or test.ablate or test.features or options != MethodOptions())
    if folded and work.model:
        raise ModelError(
            "--model measures a trained model; it does not go with --folds or a method"
        )
    if report:
        require_extra("report", "matplotlib")
        if not report.parent.is_dir():
            raise ModelError(f"cannot write the report: there is no folder {report.parent}")
    registry = Registry()
    method = options.resolve(registry, bool(patterns)) if folded else None
    entries, tally = labelled_entries(sources, patterns)
    corpus = corpus_of(entries, work)
    if method:
        found = _of_method(corpus, method, registry, options, test, tally)
    else:
        found = _of_model(corpus, entries, work, test, tally)
    _show(found, report, as_json)
    tally.finish()


def _of_model(
    corpus: "Corpus", entries: list[Entry], work: Work, test: Test, tally: Tally
) -> "Report":
    with work.classifier() as classifier:
        outcomes = classifier.map(partial(classify_entries, view=test.stripped), entries)
        results = [as_result(outcome) for _, outcome in outcomes]
        palette = classifier.palette
    _recount(tally, corpus, results)
    setting = f"The model {work.model}" if work.model else "The bundled model"
    return _report(f"{setting} on {tally.done:,} pages{test}", corpus, results, palette)


def _of_method(
    corpus: "Corpus",
    method: Method,
    registry: Registry,
    options: MethodOptions,
    test: Test,
    tally: Tally,
) -> "Report":
    from genre_rerank import learning

    folds, vocabulary = test.folds or FOLDS, options.vocabulary_model()

    def held_out(variant: Method) -> list[Result]:
        left_out = [block.featurizer for block in method.blocks if block not in variant.blocks]
        say(f"training {folds} models" + "".join(f" without {name}" for name in left_out))
        return learning.cross_validate(
            corpus,
            variant,
            registry=registry,
            folds=folds,
            split=test.split,
            seed=options.seed,
            vocabulary=vocabulary,
            text_only=test.text_only,
            hide_url=test.no_url,
        )

    results = held_out(method)
    _recount(tally, corpus, results)
    setting = (
        f"The method {method.name} on {tally.done:,} pages, {folds} folds by {test.split}{test}"
    )
    whole = _report(setting, corpus, results, corpus.palette)
    ablated = [b.featurizer for b in method.blocks] if test.ablate else options.featurizer or []
    if not (ablated or test.features):
        return whole
    ablation = learning.Ablation(corpus, method, registry, test.text_only)
    gains = ablation.featurizers(
        ablated,
        whole.evaluation,
        lambda rest: _report(setting, corpus, held_out(rest), corpus.palette).evaluation,
    )
    return replace(whole, featurizers=gains, features=ablation.features(test.features))


def _recount(tally: Tally, corpus: "Corpus", results: list[Result]) -> None:
    for example, result in zip(corpus.examples, results, strict=True):
        tally.revise(example.page.id, result)


def _report(setting: str, corpus: "Corpus", results: list[Result], palette: Palette) -> "Report":
    """A page that could not be read has been named, and is no error of the model's."""
    from genre_rerank import learning
    from genre_rerank_tools.reporting.report import Report

    read = [not result.failed for result in results]
    if not any(read):
        raise ModelError("none of the labelled pages can be read")
    corpus = learning.Corpus(compress(corpus.examples, read))
    return Report(setting, corpus, learning.evaluate(corpus, [*compress(results, read)], palette))


def _show(report: "Report", file: Path | None, as_json: bool) -> None:
    from genre_rerank_tools.reporting.tables import tables

    if as_json:
        print_json(report.as_json())
    else:
        print(plain(report.setting))
        for table in tables(report):
            print()
            print_table(table.header, table.rows, table.title)
    if file:
        from genre_rerank_tools.reporting.page import report_page

        file.write_text(report_page(report), encoding="utf-8", errors="replace")
        say(f"wrote {file}")
