"""A report's tables, which the terminal and the HTML page both show."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from genre_rerank.learning import Estimate, Evaluation, GenreFigures
from genre_rerank_tools.reporting.report import Report

_COMMONEST = 4


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def tables(report: Report) -> list[Table]:
    """Those that have anything to show."""
    found = report.evaluation
    every = [
        _summary(report),
        Table("Pages", ["", ""], list(_page_rows(found))),
        Table("Genres", ["genre", "pages", "precision", "recall", "F1"], list(_genre_rows(found))),
        _confusion(found),
        _featurizers(report),
        _features(report),
    ]
    return [table for table in every if table.rows]


def _summary(report: Report) -> Table:
    found, levels = report.evaluation, report.levels
    headlines = {"accuracy": "accuracy", "macro-F1": "macro_f1", "micro-F1": "micro_f1"}
    if found.strict_accuracy != found.accuracy:
        headlines["strict accuracy"] = "strict_accuracy"
        headlines["strict macro-F1"] = "strict_macro_f1"
    rows = []
    if found.pages:
        for name, key in headlines.items():
            rows.append([name, *(_shown(getattr(level, key)) for level in levels.values())])
        errors = (f"{level.calibration_error:.3f}" for level in levels.values())
        rows.append(["calibration error", *errors])
    return Table("Summary, with 95% intervals", ["", *levels], rows)


def _page_rows(found: Evaluation) -> Iterator[list[str]]:
    yield ["with a label that the model knows", f"{found.pages:,}"]
    yield ["given no genre", f"{found.no_genre:,}"]
    if found.none_caught:
        yield ["labelled none, and given no genre", _percent(found.none_caught)]
    if found.real_pages_denied:
        yield ["real, but given no genre", _percent(found.real_pages_denied)]


def _genre_rows(found: Evaluation) -> Iterator[list[str]]:
    """Each genre, with its subgenres indented below it."""
    finest = found.genres or {}
    for genre, figures in (found.by_family.genres or {}).items():
        yield _genre_row(genre, figures)
        for subgenre in found.families.get(genre, ()):
            if subgenre in finest:
                yield _genre_row(f"  {subgenre}", finest[subgenre])


def _genre_row(name: str, figures: GenreFigures) -> list[str]:
    ratios = figures.precision, figures.recall, figures.f1
    return [name, f"{figures.pages:,}", *map(_shown, ratios)]


def _confusion(found: Evaluation) -> Table:
    """A list for each label, since a matrix of many genres is too wide to read."""
    rows = []
    for label, counts in found.confusion.items():
        errors = Counter({name: n for name, n in counts.items() if n and name != label})
        commonest = dict(errors.most_common(_COMMONEST))
        instead = [f"{name} {count:,}" for name, count in commonest.items()]
        if others := errors.total() - sum(commonest.values()):
            instead.append(f"{others:,} more")
        rows.append([label, f"{counts.get(label, 0):,}", ", ".join(instead)])
    return Table("Confusion", ["label", "right", "given instead"], rows)


def _featurizers(report: Report) -> Table:
    header = ["featurizer", "accuracy gained", "macro-F1 gained", "ms a page"]
    rows = [
        [
            each.featurizer,
            f"{each.accuracy_gain:+.3f}",
            f"{each.macro_f1_gain:+.3f}",
            f"{each.milliseconds:.2f}",
        ]
        for each in report.featurizers
    ]
    return Table("Featurizers, against leaving each out", header, rows)


def _features(report: Report) -> Table:
    rows = [[gain.featurizer, gain.feature, f"{gain.bits:.3f}"] for gain in report.features]
    return Table("Features by information gain", ["featurizer", "feature", "bits"], rows)


def _shown(estimate: Estimate) -> str:
    return f"{estimate.value:.3f} ({estimate.low:.2f}-{estimate.high:.2f})"


def _percent(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} ({estimate.low:.1%}-{estimate.high:.1%})"
