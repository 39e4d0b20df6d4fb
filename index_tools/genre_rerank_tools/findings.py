"""What `evaluate` found, as JSON and as tables for the terminal and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from genre_rerank.learning import Estimate, Evaluation, FeatureGain, FeaturizerWorth

_HEADLINES = {"accuracy": "accuracy", "macro_f1": "macro-F1", "micro_f1": "micro-F1"}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Findings:
    setting: str
    evaluation: Evaluation
    featurizers: Sequence[FeaturizerWorth] = ()
    features: Sequence[FeatureGain] = ()

    def as_json(self) -> dict[str, Any]:
        whole = asdict(self)
        figures: dict[str, Any] = whole.pop("evaluation")
        estimates = {name: figures.pop(name) for name in _HEADLINES}
        values = {name: each and each["value"] for name, each in estimates.items()}
        spans = {name: each and [each["low"], each["high"]] for name, each in estimates.items()}
        return values | {"intervals": spans} | figures | whole

    def tables(self, mistakes: bool = False) -> Iterator[Table]:
        tables = [self._summary(), self._genres(), self._confusion(), self._worth(), self._gains()]
        return (table for table in [*tables, *[self._mistakes()] * mistakes] if table.rows)

    def _summary(self) -> Table:
        found = self.evaluation
        rows = [["pages with a label that the model knows", f"{found.pages:,}"]]
        rows += [["pages given no genre (errors)", f"{found.no_genre:,}"]]
        if found.accuracy:
            rows += [[name, _shown(getattr(found, key))] for key, name in _HEADLINES.items()]
            rows += [["calibration error", f"{found.calibration_error:.3f}"]]
        return Table("Summary", ["", "value (95% interval)"], rows)

    def _genres(self) -> Table:
        rows = [
            [genre, f"{each.pages:,}", *map(_shown, (each.precision, each.recall, each.f1))]
            for genre, each in (self.evaluation.genres or {}).items()
        ]
        return Table("Genres", ["genre", "pages", "precision", "recall", "F1"], rows)

    def _confusion(self) -> Table:
        confusion = self.evaluation.confusion
        rows = [[label, *map(str, row.values())] for label, row in confusion.items()]
        return Table("Labels by the genre given", ["label", *next(iter(confusion.values()))], rows)

    def _worth(self) -> Table:
        rows = [
            [
                w.featurizer,
                f"{w.accuracy_gain:+.3f}",
                f"{w.macro_f1_gain:+.3f}",
                f"{w.milliseconds:.2f}",
            ]
            for w in self.featurizers
        ]
        header = ["featurizer", "accuracy gained", "macro-F1 gained", "ms a page"]
        return Table("Featurizers, against leaving each out", header, rows)

    def _gains(self) -> Table:
        rows = [[gain.featurizer, gain.feature, f"{gain.bits:.3f}"] for gain in self.features]
        return Table("Features by information gain", ["featurizer", "feature", "bits"], rows)

    def _mistakes(self) -> Table:
        rows = [
            [each.id, "|".join(each.labels), "|".join(each.genres), f"{each.confidence:.2f}"]
            for each in self.evaluation.mistakes
        ]
        return Table("The most confident errors", ["page", "label", "given", "confidence"], rows)


def _shown(estimate: Estimate) -> str:
    return f"{estimate.value:.3f} ({estimate.low:.2f}-{estimate.high:.2f})"
