"""Joins the feature tables of many batches, without ever holding a corpus twice."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.model.features import FeatureBlock, FeatureTable
from genre_rerank.plugin_api.calls import scaling_for
from genre_rerank.plugin_api.method import Scaling
from genre_rerank.plugin_api.rows import SparseRows


class Pile:
    def __init__(self) -> None:
        self._evidence: list[int] = []
        self._handicaps: list[Floats] = []
        self._blocks = defaultdict[str, _GrowingBlock](_GrowingBlock)

    def add(self, table: FeatureTable) -> None:
        self._evidence += table.evidence.tolist()
        self._handicaps.append(table.handicaps)
        for name, block in table.blocks.items():
            self._blocks[name].add(block)

    def table(self) -> FeatureTable:
        blocks = {name: block.finished() for name, block in self._blocks.items()}
        return FeatureTable(np.array(self._evidence, int), np.vstack(self._handicaps), blocks)


@dataclass
class _GrowingBlock:
    """A bytearray grows in place, where an array would be copied."""

    keys: bytearray = field(default_factory=bytearray)
    values: bytearray = field(default_factory=bytearray)
    sizes: list[int] = field(default_factory=list)
    present: list[bool] = field(default_factory=list)
    scalings: set[Scaling] = field(default_factory=set)

    def add(self, block: FeatureBlock) -> None:
        self.keys += block.rows.keys.astype(np.uint32).tobytes()
        self.values += block.rows.values.astype(np.float32).tobytes()
        self.sizes += block.rows.sizes.tolist()
        self.present += block.present.tolist()
        self.scalings.add(block.scaling)

    def finished(self) -> FeatureBlock:
        keys, values = np.frombuffer(self.keys, np.uint32), np.frombuffer(self.values, np.float32)
        rows = SparseRows(keys, values, np.cumsum([0, *self.sizes]))
        return FeatureBlock(rows, np.array(self.present, bool), scaling_for(self.scalings))
