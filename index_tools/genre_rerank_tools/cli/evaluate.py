"""The `evaluate` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from genre_rerank import Method, ModelError, Page, Registry
from genre_rerank_tools.cli.lessons import PatternFile, Recipe, read_examples
from genre_rerank_tools.cli.options import AsJson, Sources, Work
from genre_rerank_tools.cli.tally import Tally
from genre_rerank_tools.cli.terminal import plain, print_json, print_table, say
from genre_rerank_tools.extras import require_extra

if TYPE_CHECKING:
    from genre_rerank.learning import Corpus
    from genre_rerank_tools.findings import Findings

FOLDS = 5


@dataclass
class Trial:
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
    trial: Trial,
    recipe: Recipe,
    work: Work,
    patterns: PatternFile = None,
    report: Annotated[Path | None, Option(help="Also write an HTML report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model on labelled pages, or a method by cross-validation."""
    from genre_rerank.learning import Corpus

    folded = bool(trial.folds or trial.ablate or trial.features or recipe != Recipe())
    if folded and work.model:
        raise ModelError(
            "--model measures a trained model; it does not go with --folds or a method"
        )
    if report:
        require_extra("report", "matplotlib")
        if not report.parent.is_dir():
            raise ModelError(f"cannot write the report: there is no folder {report.parent}")
    registry = Registry()
    method = recipe.resolve(registry, bool(patterns)) if folded else None
    examples, tally = read_examples(sources, patterns, work)
    corpus = Corpus(examples)
    if method:
        findings = _of_method(corpus, method, registry, recipe, trial)
    else:
        findings = _of_model(corpus, work, trial, tally)
    _show(findings, report, as_json)
    tally.finish()


def _of_model(corpus: "Corpus", work: Work, trial: Trial, tally: Tally) -> "Findings":
    from genre_rerank import learning
    from genre_rerank_tools.findings import Findings

    with work.classifier() as classifier:
        results = list(classifier.classify(trial.stripped(e.page) for e in corpus.examples))
    for example, result in zip(corpus.examples, results, strict=True):
        tally.revise(example.page.id, result)
    setting = f"The model {work.model}" if work.model else "The bundled model"
    return Findings(
        f"{setting} on {len(corpus):,} pages{trial}", learning.evaluate(corpus, results)
    )


def _of_method(
    corpus: "Corpus", method: Method, registry: Registry, recipe: Recipe, trial: Trial
) -> "Findings":
    from genre_rerank import learning
    from genre_rerank_tools.findings import Findings

    folds, vocabulary = trial.folds or FOLDS, recipe.vocabulary_model()

    def measure(variant: Method) -> learning.Evaluation:
        left_out = [block.featurizer for block in method.blocks if block not in variant.blocks]
        say(f"training {folds} models" + "".join(f" without {name}" for name in left_out))
        results = learning.cross_validate(
            corpus,
            variant,
            registry=registry,
            folds=folds,
            split=trial.split,
            seed=recipe.seed,
            vocabulary=vocabulary,
            text_only=trial.text_only,
            hide_url=trial.no_url,
        )
        return learning.evaluate(corpus, results)

    whole = measure(method)
    setting = (
        f"The method {method.name} on {len(corpus):,} pages, {folds} folds by {trial.split}{trial}"
    )
    appraised = [b.featurizer for b in method.blocks] if trial.ablate else recipe.featurizer or []
    if not (appraised or trial.features):
        return Findings(setting, whole)
    appraiser = learning.Appraiser(corpus, method, registry, trial.text_only)
    worths = appraiser.featurizers(appraised, whole, measure)
    return Findings(setting, whole, worths, appraiser.features(trial.features))


def _show(findings: "Findings", report: Path | None, as_json: bool) -> None:
    if as_json:
        print_json(findings.as_json())
    else:
        print(plain(findings.setting))
        for table in findings.tables():
            print()
            print_table(table.header, table.rows, table.title)
    if report:
        from genre_rerank_tools.report import report as page_of

        report.write_text(page_of(findings), encoding="utf-8", errors="replace")
        say(f"wrote {report}")
