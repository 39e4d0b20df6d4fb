"""Sparse rows to a SciPy matrix and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from genre_rerank.plugin_api.rows import SparseRow


def stack(rows: Sequence[SparseRow], width: int) -> Any:
    starts = np.cumsum([0, *(len(row.keys) for row in rows)], dtype=np.int32)
    columns = np.concatenate([row.keys for row in rows], dtype=np.int32)
    values = np.concatenate([row.values for row in rows])
    return csr_array((values, columns, starts), shape=(len(rows), width))


def row_of(matrix: Any, index: int | np.integer[Any]) -> SparseRow:
    span = slice(*matrix.indptr[index : index + 2])
    return SparseRow(matrix.indices[span], matrix.data[span])
