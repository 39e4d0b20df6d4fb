"""Sparse rows: the one numeric form that every featurizer's output takes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from zlib import crc32

import numpy as np

from genre_rerank.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class SparseRow:
    """Values by feature. `keys` are whole numbers below 2**32."""

    keys: Ints
    values: Floats

    @classmethod
    def count(cls, keys: Ints) -> "SparseRow":
        """How often each key occurs, in rising order of key."""
        ordered = np.sort(keys)
        edges = _edges(ordered)
        return cls(ordered.take(edges[:-1]), (edges[1:] - edges[:-1]).astype(np.float32))

    @classmethod
    def of_tokens(cls, tokens: Iterable[str]) -> "SparseRow":
        return cls.count(hash_names(tokens))

    @classmethod
    def of_numbers(cls, numbers: Mapping[str, float]) -> "SparseRow":
        return cls(hash_names(numbers), np.fromiter(numbers.values(), np.float32, len(numbers)))

    def dense(self, width: int) -> Floats:
        row = np.zeros(width, np.float32)
        row[self.keys] = self.values
        return row


@dataclass(frozen=True, slots=True)
class SparseRows:
    """A batch of rows, end to end: row `i` is the keys and values from `edges[i]` to the next."""

    keys: Ints
    values: Floats
    edges: Ints

    @classmethod
    def of(cls, rows: Sequence[SparseRow]) -> "SparseRows":
        keys = np.concatenate([np.zeros(0, np.uint32), *(row.keys for row in rows)])
        values = np.concatenate([np.zeros(0, np.float32), *(row.values for row in rows)])
        return cls(keys, values, np.array([0, *accumulate(len(row.keys) for row in rows)]))

    @classmethod
    def count(cls, keys: Ints, owners: Ints, rows: int) -> "SparseRows":
        """How often each key occurs in each row. A key whose owner is past the last is left out."""
        return cls._unpacked(SparseRow.count(_packed(keys, owners)), rows)

    @classmethod
    def side_by_side(cls, batches: Sequence["SparseRows"]) -> "SparseRows":
        """Each row is that row of all the batches."""
        spans = [[slice(*span) for span in pairwise(batch.edges.tolist())] for batch in batches]
        pieces = [
            piece for row in zip(*spans, strict=True) for piece in zip(batches, row, strict=True)
        ]
        keys = np.concatenate([batch.keys[span] for batch, span in pieces])
        values = np.concatenate([batch.values[span] for batch, span in pieces])
        return cls(keys, values, np.sum([batch.edges for batch in batches], axis=0))

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, row: int) -> SparseRow:
        span = slice(self.edges[row], self.edges[row + 1])
        return SparseRow(self.keys[span], self.values[span])

    def __iter__(self) -> Iterator[SparseRow]:
        for start, stop in pairwise(self.edges.tolist()):
            yield SparseRow(self.keys[start:stop], self.values[start:stop])

    @property
    def sizes(self) -> Ints:
        return self.edges[1:] - self.edges[:-1]

    @property
    def owners(self) -> Ints:
        """The row of each key."""
        return np.arange(len(self)).repeat(self.sizes)

    def take(self, rows: Ints) -> "SparseRows":
        return SparseRows.of([self[row] for row in rows.tolist()])

    def summed(self) -> "SparseRows":
        """With each row's keys in rising order, and the values of a repeated key added up."""
        packed = _packed(self.keys, self.owners)
        order = packed.argsort()
        starts = _edges(ordered := packed.take(order))[:-1]
        sums = np.add.reduceat(self.values.take(order), starts)
        return self._unpacked(SparseRow(ordered.take(starts), sums), len(self))

    @classmethod
    def _unpacked(cls, packed: SparseRow, rows: int) -> "SparseRows":
        edges = packed.keys.searchsorted(np.arange(rows + 1) << 32)
        return cls(packed.keys[: edges[-1]].astype(np.uint32), packed.values[: edges[-1]], edges)


def hash_names(names: Iterable[str]) -> Ints:
    """The key of each token or name: the same in every process and on every machine."""
    return np.fromiter(map(crc32, map(str.encode, names)), np.uint32)


def _packed(keys: Ints, owners: Ints) -> Ints:
    """With the row above the key, one sort puts a whole batch in order."""
    return owners.astype(np.int64, copy=False) << 32 | keys


def _edges(ordered: Ints) -> Ints:
    """Where each run of equal numbers starts, and where the last one ends."""
    changes = np.empty(len(ordered) + 1, bool)
    changes[0] = changes[-1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    return changes.nonzero()[0]
