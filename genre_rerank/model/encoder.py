"""Turns one featurizer's rows into scaled columns of the feature matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.errors import PluginError
from genre_rerank.model.features import FeatureBlock
from genre_rerank.model.lookup import Lookup
from genre_rerank.plugin_api.method import Block
from genre_rerank.plugin_api.rows import SparseRow, SparseRows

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
    def fit(cls, block: Block, features: FeatureBlock) -> "Encoder":
        scaling: str = features.scaling if block.scaling == "auto" else block.scaling
        rows, pages = features.rows, int(features.present.sum())
        seen = SparseRow.count(rows.keys)
        keys = seen.keys
        centre: Floats = np.zeros(0, np.float32)
        scale = centre
        if scaling == "tfidf":
            cutoff = np.sort(seen.values)[-block.columns] if len(keys) > block.columns else 0
            kept = seen.values >= max(2, cutoff)
            keys, scale = keys[kept], 1 + np.log((1 + pages) / (1 + seen.values[kept]))
        elif scaling == "standard":
            columns, values = keys.searchsorted(rows.keys), _compressed(rows.values).astype(float)
            centre = np.bincount(columns, values, len(keys)) / pages
            variance = np.bincount(columns, values**2, len(keys)) / pages - centre**2
            scale = (variance > 1e-12) / np.sqrt(np.maximum(variance, 1e-12))
        elif scaling not in ("unit", "none"):
            raise PluginError(f"block {block.featurizer!r} has the unknown scaling {scaling!r}")
        return cls(scaling, block.weight, keys, centre.astype(np.float32), scale.astype(np.float32))

    def __call__(self, features: FeatureBlock) -> SparseRows:
        rows = self._known(features.rows)
        if self.scaling == "standard":
            return self._standardised(rows, features.present)
        values = rows.values
        if self.scaling == "tfidf":
            values = _compressed(values) * self.scale.take(rows.keys)
        if self.scaling == "none":
            return SparseRows(rows.keys, values * self.weight, rows.edges)
        squares = np.append(values * values, np.float32(0))  # the last edge must lie within it
        lengths = np.sqrt(np.add.reduceat(squares, rows.edges)[:-1])
        factors = self.weight / np.maximum(lengths, 1e-20)
        return SparseRows(rows.keys, values * factors.repeat(rows.sizes), rows.edges)

    def _known(self, rows: SparseRows) -> SparseRows:
        """The features that have a column, with that column as their key."""
        if not len(self.keys):
            return SparseRows(np.zeros(0, np.intp), rows.values[:0], 0 * rows.edges)
        columns, is_known = self._lookup(rows.keys)
        [known] = is_known.nonzero()
        edges = known.searchsorted(rows.edges)
        return SparseRows(columns.take(known), rows.values.take(known), edges)

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.keys)

    def _standardised(self, rows: SparseRows, present: Mask) -> SparseRows:
        width = len(self.keys)
        dense = np.zeros((len(rows), width), np.float32)
        dense[rows.owners, rows.keys] = _compressed(rows.values)
        deviations = (dense[present] - self.centre) * self.scale
        values = deviations.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS) * (
            self.weight / (width or 1) ** 0.5
        )
        columns = np.tile(np.arange(width), len(values))
        return SparseRows(columns, values.ravel(), np.append(0, present.cumsum() * width))


def _compressed(values: Floats) -> Floats:
    """The thousandth link says less than the first."""
    return np.copysign(np.log1p(np.abs(values)), values)
