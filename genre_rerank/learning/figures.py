"""Accuracy, F1, calibration and confusion at one level."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Floats, Mask
from genre_rerank.learning.bootstrap import Bootstrap, Estimate
from genre_rerank.learning.grading import NO_GENRE, Grade, Level

BINS = 10


@dataclass(frozen=True)
class GenreFigures:
    pages: int
    precision: Estimate
    recall: Estimate
    f1: Estimate


@dataclass(frozen=True)
class Bin:
    pages: int
    confidence: float
    accuracy: float


@dataclass(frozen=True, kw_only=True)
class Figures:
    """All but `confusion` cover the pages whose labels the model knows, and are None with none."""

    confusion: dict[str, dict[str, int]]
    """Pages by label, then by the name given. A page that is right is on the diagonal."""
    accuracy: Estimate | None = None
    """With several labels, the share of pages whose genres are all right."""
    macro_f1: Estimate | None = None
    micro_f1: Estimate | None = None
    strict_accuracy: Estimate | None = None
    """The strict figures do not count a page's `also` as right."""
    strict_macro_f1: Estimate | None = None
    calibration_error: float | None = None
    genres: dict[str, GenreFigures] | None = None
    calibration: Sequence[Bin] = ()


def figures_of(level: Level, rows: list[int], bootstrap: Bootstrap | None) -> Figures:
    """`rows` are the pages whose labels the model knows, and `bootstrap` resamples them."""
    if bootstrap is None:
        return Figures(confusion=_confusion(level))

    def marks(names_of_pages: Iterable[tuple[str, ...]]) -> Mask:
        return np.array([[name in names for name in level.names] for names in names_of_pages])

    grades = [level.grades[row] for row in rows]
    given = marks(grade.given for grade in grades)
    counts = _Counts(marks(grade.wanted for grade in grades), given, bootstrap)
    strict = _Counts(marks(grade.labels for grade in grades), given, bootstrap)
    bins = _bins([grade for grade in grades if not grade.is_denied])
    return Figures(
        confusion=_confusion(level),
        accuracy=counts.accuracy,
        macro_f1=counts.macro_f1(),
        micro_f1=counts.micro_f1(),
        strict_accuracy=strict.accuracy,
        strict_macro_f1=strict.macro_f1(),
        calibration_error=_calibration_error(bins),
        genres=counts.by_name(level.names),
        calibration=bins,
    )


class _Counts:
    """Each array has a row for each resample, and a column for each name."""

    def __init__(self, wanted: Mask, given: Mask, bootstrap: Bootstrap) -> None:
        right = (wanted == given).all(axis=1)
        self.accuracy = bootstrap.share(right, among=np.ones_like(right))
        self._hits = bootstrap.totals(wanted & given)
        self._wanted, self._given = bootstrap.totals(wanted), bootstrap.totals(given)
        self._f1 = _ratio(2 * self._hits, self._wanted + self._given)

    def macro_f1(self) -> Estimate:
        return Estimate.of(self._f1.mean(axis=1, where=self._wanted > 0))

    def micro_f1(self) -> Estimate:
        named = (self._wanted + self._given).sum(axis=1)
        return Estimate.of(_ratio(2 * self._hits.sum(axis=1), named))

    def by_name(self, names: list[str]) -> dict[str, GenreFigures]:
        ratios = _ratio(self._hits, self._given), _ratio(self._hits, self._wanted), self._f1
        return {
            name: GenreFigures(int(pages), *(Estimate.of(ratio[:, column]) for ratio in ratios))
            for column, (name, pages) in enumerate(zip(names, self._wanted[0], strict=True))
            if pages
        }


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.maximum(whole, 1)


def _bins(grades: list[Grade]) -> list[Bin]:
    confidence = np.array([grade.confidence for grade in grades])
    right = np.array([grade.given[0] in grade.labels + grade.also for grade in grades])
    bin_numbers = np.minimum(confidence * BINS, BINS - 1).astype(int)

    def bin_of(inside: Mask) -> Bin:
        return Bin(int(inside.sum()), float(confidence[inside].mean()), float(right[inside].mean()))

    return [bin_of(bin_numbers == number) for number in np.unique(bin_numbers)]


def _calibration_error(bins: list[Bin]) -> float:
    gaps = sum(each.pages * abs(each.confidence - each.accuracy) for each in bins)
    return gaps / max(1, sum(each.pages for each in bins))


def _confusion(level: Level) -> dict[str, dict[str, int]]:
    pairs = Counter(
        # With several labels, a genre that is right for one is no confusion for the others.
        (label, label if label in grade.given else grade.given[0])
        for grade in level.grades
        for label in grade.wanted
    )
    any_denied = any(grade.is_denied for grade in level.grades)
    columns = [name for name in level.names if name != NO_GENRE or any_denied]
    labels = {label for label, _ in pairs}
    rows = [name for name in level.names if name in labels] + sorted(labels - set(level.names))
    return {label: {name: pairs[label, name] for name in columns} for label in rows}
