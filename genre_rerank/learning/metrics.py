"""How well results agree with labels. A page that got no genre counts as an error."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.sites import site_numbers
from genre_rerank.model.result import Result

NO_GENRE = "(none)"
RESAMPLES = 1000
BINS = 10
ERRORS_KEPT = 25


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval, from resampling whole sites."""

    value: float
    low: float
    high: float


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


@dataclass(frozen=True)
class Mistake:
    id: str
    labels: tuple[str, ...]
    genres: tuple[str, ...]
    confidence: float


@dataclass(frozen=True)
class Evaluation:
    """Figures over the `pages` whose labels the model knows; `confusion` covers all the pages."""

    pages: int
    no_genre: int
    confusion: dict[str, dict[str, int]]
    """Pages by label, then by the genre given."""
    accuracy: Estimate | None = None
    """With several labels, the share of pages whose genres are all right."""
    macro_f1: Estimate | None = None
    micro_f1: Estimate | None = None
    calibration_error: float | None = None
    genres: dict[str, GenreFigures] | None = None
    calibration: Sequence[Bin] = ()
    mistakes: Sequence[Mistake] = ()
    """The most confident errors."""


def evaluate(corpus: Corpus, results: Sequence[Result]) -> Evaluation:
    spelling = {genre.casefold(): genre for result in results for genre in result.scores}
    labels = [tuple(spelling.get(g.casefold(), g) for g in each) for each in corpus.labels]
    genres = sorted(spelling.values()) or list(corpus.palette.genres)
    confusion = _confusion(labels, results, genres)
    rows = [i for i, each in enumerate(labels) if set(each) <= set(genres)]
    no_genre = sum(not result.genres for result in results)
    if not rows:
        return Evaluation(0, no_genre, confusion)

    wanted = np.array([[genre in labels[i] for genre in genres] for i in rows])
    given = np.array([[genre in results[i].genres for genre in genres] for i in rows])
    right = (wanted == given).all(axis=1)
    totals = _Resampler(site_numbers([corpus.sites[i] for i in rows]))
    hits, true, guessed = totals(wanted & given), totals(wanted), totals(given)
    precision, recall = _ratio(hits, guessed), _ratio(hits, true)
    f1 = _ratio(2 * hits, true + guessed)
    present = np.flatnonzero(wanted.any(axis=0))
    judged = [i for i in rows if results[i].genres]
    confidence = {i: max(results[i].scores.values()) for i in judged}
    bins = _bins([*confidence.values()], [results[i].genre in labels[i] for i in judged])
    wrong = [i for i in judged if set(results[i].genres) != set(labels[i])]
    return Evaluation(
        pages=len(rows),
        no_genre=no_genre,
        confusion=confusion,
        accuracy=_estimate(totals(right) / totals(np.ones_like(right))),
        macro_f1=_estimate(f1.sum(axis=1, where=true > 0) / (true > 0).sum(axis=1)),
        micro_f1=_estimate(_ratio(2 * hits.sum(axis=1), (true + guessed).sum(axis=1))),
        calibration_error=sum(b.pages * abs(b.confidence - b.accuracy) / len(judged) for b in bins),
        genres={
            genres[g]: GenreFigures(
                int(true[0, g]), *(_estimate(each[:, g]) for each in (precision, recall, f1))
            )
            for g in present
        },
        calibration=bins,
        mistakes=[
            Mistake(corpus.examples[i].page.id, labels[i], results[i].genres, confidence[i])
            for i in sorted(wrong, key=lambda i: -confidence[i])[:ERRORS_KEPT]
        ],
    )


class _Resampler:
    """Sums values over the pages as they are (row 0), and over each bootstrap sample of sites."""

    def __init__(self, sites: Ints) -> None:
        self._sites, count = sites, int(sites.max()) + 1
        draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
        self._draws = np.vstack([np.ones(count), draws])

    def __call__(self, values: Mask) -> Floats:
        by_site = np.zeros((self._draws.shape[1], *values.shape[1:]))
        np.add.at(by_site, self._sites, values)
        return np.asarray(self._draws @ by_site)


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.maximum(whole, 1)


def _estimate(samples: Floats) -> Estimate:
    return Estimate(float(samples[0]), *np.quantile(samples[1:], [0.025, 0.975]).tolist())


def _bins(confidences: list[float], rights: list[bool]) -> list[Bin]:
    confidence, right = np.array(confidences), np.array(rights)
    place = np.minimum(confidence * BINS, BINS - 1).astype(int)
    members = [place == each for each in np.unique(place)]
    return [Bin(int(m.sum()), float(confidence[m].mean()), float(right[m].mean())) for m in members]


def _confusion(
    labels: list[tuple[str, ...]], results: Sequence[Result], genres: list[str]
) -> dict[str, dict[str, int]]:
    pairs = Counter(
        (label, genre)
        for each, result in zip(labels, results, strict=True)
        for label in each
        # With several labels, a genre that is right for one is no confusion for the others.
        for genre in ([label] if label in result.genres else [result.genre or NO_GENRE])
    )
    columns = genres + [NO_GENRE] * any(not result.genres for result in results)
    names = sorted({label for label, _ in pairs})
    return {label: {genre: pairs[label, genre] for genre in columns} for label in names}
