"""Turns one featurizer's rows into scaled columns of the feature matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Floats, Ints
from genre_rerank.errors import PluginError
from genre_rerank.plugin_api.calls import Extracted
from genre_rerank.plugin_api.method import Block
from genre_rerank.plugin_api.rows import SparseRow

MAX_COLUMNS = 60_000  # the commonest are kept; the rest add size and no accuracy
MAX_DEVIATIONS = 3


@dataclass(frozen=True)
class Encoder:
    """Column `i` holds the feature `keys[i]`; features that training never saw are dropped."""

    scaling: str
    weight: float
    keys: Ints
    centre: Floats
    scale: Floats

    @classmethod
    def fit(cls, block: Block, extracted: Sequence[Extracted]) -> "Encoder":
        scaling: str = block.scaling
        if scaling == "auto":
            scaling = "standard" if any(each.named_numbers for each in extracted) else "tfidf"
        rows = [each.row for each in extracted]
        seen = SparseRow.count(np.concatenate([row.keys for row in rows]))
        centre: Floats = np.zeros(0, np.float32)
        scale = centre
        keys = seen.keys
        if scaling == "tfidf":
            least = 2 if len(keys) <= MAX_COLUMNS else max(2, np.sort(seen.values)[-MAX_COLUMNS])
            kept = seen.values >= least
            keys, scale = keys[kept], 1 + np.log((1 + len(rows)) / (1 + seen.values[kept]))
        elif scaling == "standard":
            columns = np.searchsorted(keys, np.concatenate([row.keys for row in rows]))
            values = _compressed(np.concatenate([row.values for row in rows])).astype(float)
            centre = np.bincount(columns, values, len(keys)) / len(rows)
            variance = np.bincount(columns, values**2, len(keys)) / len(rows) - centre**2
            scale = (variance > 1e-12) / np.sqrt(np.maximum(variance, 1e-12))
        elif scaling not in ("unit", "none"):
            raise PluginError(f"block {block.featurizer!r} has the unknown scaling {scaling!r}")
        return cls(scaling, block.weight, keys, centre.astype(np.float32), scale.astype(np.float32))

    def __call__(self, row: SparseRow) -> SparseRow:
        width = len(self.keys)
        if not width:
            return SparseRow(np.zeros(0, np.intp), np.zeros(0, np.float32))
        columns = self.keys.searchsorted(row.keys)
        [known] = (self.keys.take(columns, mode="clip") == row.keys).nonzero()
        columns, values = columns.take(known), row.values.take(known)
        if self.scaling == "standard":
            values = SparseRow(columns, _compressed(values)).dense(width)
            values = ((values - self.centre) * self.scale).clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)
            return SparseRow(np.arange(width), values * (self.weight / width**0.5))
        if self.scaling == "tfidf":
            values = _compressed(values) * self.scale.take(columns)
        length = 1.0 if self.scaling == "none" else float(values.dot(values)) ** 0.5
        return SparseRow(columns, values * (self.weight / (length or 1.0)))


def _compressed(values: Floats) -> Floats:
    """The thousandth link says less than the first."""
    return np.copysign(np.log1p(np.abs(values)), values)
