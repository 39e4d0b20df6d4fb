"""What a method gains from each featurizer, and from each feature."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from genre_rerank.arrays import Floats, Mask
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.extraction import Extraction
from genre_rerank.learning.forms import Form
from genre_rerank.learning.metrics import Evaluation
from genre_rerank.plugin_api.calls import extract, prepare
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.method import Method
from genre_rerank.plugin_api.registry import Registry

PAGES_TIMED = 200
QUANTILES = 10


@dataclass(frozen=True)
class FeaturizerGain:
    featurizer: str
    accuracy_gain: float
    macro_f1_gain: float
    milliseconds: float
    """Per page, beyond parsing it and finding its main text."""


@dataclass(frozen=True)
class FeatureGain:
    featurizer: str
    feature: str
    bits: float


class Ablation:
    """Describes a method on a whole corpus. Nothing here is used to score a held-out page."""

    def __init__(
        self,
        corpus: Corpus,
        method: Method,
        registry: Registry | None = None,
        text_only: bool = False,
    ) -> None:
        self._corpus, self._method = corpus, method
        extraction = Extraction(corpus, method, registry)
        self._form = Form(extraction.media[-1 if text_only else 0])
        encoded = extraction.encoded(np.arange(len(corpus)), [self._form.medium])
        whole = encoded.rows_in(self._form)
        self._vectorizer, self._data = encoded.vectorizer, encoded.data.subset(whole)
        self._rows = np.array([encoded.listing[row].row for row in whole])

    def featurizers(
        self, names: Iterable[str], whole: Evaluation, measure: Callable[[Method], Evaluation]
    ) -> list[FeaturizerGain]:
        """Leave each out in turn. `whole` is what `measure` gave for the method as it is."""
        used, gains = {f.name: f for f in self._vectorizer.featurizers}, []
        for name in (name for name in names if name in used and len(used) > 1):
            rest = measure(self._method.dropping(name))
            pairs = (whole.accuracy, rest.accuracy), (whole.macro_f1, rest.macro_f1)
            accuracy, f1 = (a.value - b.value if a and b else 0.0 for a, b in pairs)
            gains.append(FeaturizerGain(name, accuracy, f1, self._milliseconds(used[name])))
        return gains

    def features(self, count: int) -> list[FeatureGain]:
        """The features with the greatest information gain about the genre."""
        matrix = self._data.matrix.tocsc()
        classes = np.unique(self._data.targets, axis=0, return_inverse=True)[1].ravel()
        one_hot = np.eye(classes.max() + 1)[classes]
        having = (matrix != 0).T @ one_hot
        gains = _gain(np.stack([having, one_hot.sum(axis=0) - having], axis=1))
        # Where most pages have a value, its size is what matters.
        for column in np.flatnonzero(np.diff(matrix.indptr) > len(classes) / 2):
            values = matrix[:, [column]].toarray().ravel()
            edges = np.quantile(values, np.linspace(0, 1, QUANTILES + 1)[1:-1])
            binned = np.eye(QUANTILES)[np.searchsorted(edges, values)]
            gains[column] = _gain(binned.T @ one_hot)
        best = np.argsort(-gains, kind="stable")[:count].tolist()
        return [self._named(c, matrix[:, [c]].toarray().ravel() != 0, gains[c]) for c in best]

    def _named(self, column: int, having: Mask, bits: float) -> FeatureGain:
        vectorizer = self._vectorizer
        block = next(i for i, span in enumerate(vectorizer.blocks.values()) if column < span.stop)
        featurizer = vectorizer.featurizers[block]
        key = int(
            vectorizer.encoders[block].keys[column - vectorizer.blocks[featurizer.name].start]
        )
        pages = self._corpus.pages(self._rows[having][:20], self._form)
        names = (featurizer.names(page).get(key) for page in pages)
        return FeatureGain(featurizer.name, next(filter(None, names), f"key {key}"), float(bits))

    def _milliseconds(self, featurizer: Featurizer) -> float:
        rows = self._rows[:: max(1, len(self._rows) // PAGES_TIMED)]
        prepared, seconds = [], 0.0
        for page in self._corpus.pages(rows, self._form):
            page.main_text, page.title  # noqa: B018 - every model pays for these views
            start = time.perf_counter()
            prepared.append(prepare(featurizer, page))
            seconds += time.perf_counter() - start
        start = time.perf_counter()
        extract(featurizer, prepared)
        return 1000 * (seconds + time.perf_counter() - start) / len(rows)


def _gain(table: Floats) -> Floats:
    """The mutual information, in bits, of the last two axes of a table of counts."""
    joint = table / table.sum(axis=(-2, -1), keepdims=True)
    parts = joint, joint.sum(axis=-1, keepdims=True), joint.sum(axis=-2, keepdims=True)
    both, first, second = (xlogy(part, part).sum(axis=(-2, -1)) for part in parts)
    return np.asarray((both - first - second) / np.log(2))
