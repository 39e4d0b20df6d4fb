"""All that `evaluate` found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from genre_rerank.learning import Corpus, Evaluation, FeatureGain, FeaturizerGain, Figures

_ESTIMATES = (
    "accuracy",
    "macro_f1",
    "micro_f1",
    "strict_accuracy",
    "strict_macro_f1",
    "none_caught",
    "real_pages_denied",
)


@dataclass(frozen=True)
class Report:
    setting: str
    """What was measured, on what."""
    corpus: Corpus
    evaluation: Evaluation
    featurizers: Sequence[FeaturizerGain] = ()
    features: Sequence[FeatureGain] = ()

    @property
    def levels(self) -> dict[str, Figures]:
        """The figures by subgenre and by family, or just one set if the labels name no subgenre."""
        found = self.evaluation
        if found.genres == found.by_family.genres:
            return {"by genre": found}
        return {"by subgenre": found, "by family": found.by_family}

    def as_json(self) -> dict[str, Any]:
        figures = _with_intervals_apart(asdict(self.evaluation))
        return figures | {
            "by_family": _with_intervals_apart(figures["by_family"]),
            "setting": self.setting,
            "featurizers": [asdict(worth) for worth in self.featurizers],
            "features": [asdict(gain) for gain in self.features],
        }


def _with_intervals_apart(figures: dict[str, Any]) -> dict[str, Any]:
    """Each headline figure becomes a plain number, and its interval goes under `intervals`."""
    estimates = {name: figures[name] for name in _ESTIMATES if name in figures}
    values = {name: each and each["value"] for name, each in estimates.items()}
    intervals = {name: each and [each["low"], each["high"]] for name, each in estimates.items()}
    return figures | values | {"intervals": intervals}
