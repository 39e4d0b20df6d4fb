"""The numeric steps of training: encoders, the feature matrix, and held-out scores."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.learning.sites import assign_folds
from genre_rerank.model.encoder import Encoder
from genre_rerank.model.features import FeatureTable
from genre_rerank.model.vectorizer import Vectorizer
from genre_rerank.plugin_api.calls import predict
from genre_rerank.plugin_api.learner import Learner, TrainingSet
from genre_rerank.plugin_api.method import Block
from genre_rerank.plugin_api.rows import SparseRows

CALIBRATION_FOLDS = 3
ROWS_AT_ONCE = 500


def fit_encoder(block: Block, table: FeatureTable, chosen: Ints, pages: Ints) -> Encoder:
    """On one sample of each page, or a word of a single page would seem common."""
    features = table.blocks[block.featurizer]
    present = features.present[chosen]
    firsts = np.unique(pages[present], return_index=True)[1]
    return Encoder.fit(block, features.take(chosen[present][firsts]))


def matrix_of(vectorizer: Vectorizer, table: FeatureTable, chosen: Ints) -> Any:
    """Filled in place, since it is the largest thing in training. Unused room costs nothing."""
    blocks = [table.blocks[name] for name in vectorizer.blocks]
    dense = sum(len(each.keys) for each in vectorizer.encoders if each.scaling == "standard")
    room = sum(int(block.rows.sizes[chosen].sum()) for block in blocks) + dense * len(chosen)
    values, columns, edges = np.empty(room, np.float32), np.empty(room, np.int32), [0]
    for some in in_parts(chosen):
        rows = vectorizer(table.take(some))
        span = slice(edges[-1], edges[-1] + len(rows.keys))
        values[span], columns[span] = rows.values, rows.keys
        edges += (rows.edges[1:] + span.start).tolist()
    arrays = values[: edges[-1]], columns[: edges[-1]], np.array(edges, np.int32)
    return csr_array(arrays, shape=(len(chosen), vectorizer.width))


def in_parts(chosen: Ints) -> list[Ints]:
    return [chosen[start : start + ROWS_AT_ONCE] for start in range(0, len(chosen), ROWS_AT_ONCE)]


def rows_of(matrix: Any) -> SparseRows:
    return SparseRows(matrix.indices, matrix.data, matrix.indptr)


def held_out_scores(
    fit: Callable[[TrainingSet], Learner], data: TrainingSet, pages: Ints, sites: Ints
) -> Floats | None:
    """From unseen sites, or unseen pages if a class has too few sites. None if it has one page."""
    present = data.targets.any(axis=0)
    for groups in sites, pages:
        if len(np.unique(groups)) < CALIBRATION_FOLDS:
            continue
        fold_of = assign_folds(data.targets, groups, CALIBRATION_FOLDS, data.seed)
        folds = [fold_of == fold for fold in np.unique(fold_of)]
        if all((data.targets[~held].any(axis=0) == present).all() for held in folds):
            scores = [_scores(fit(data.subset(~held)), data.matrix, held) for held in folds]
            return np.vstack(scores)[fold_of.argsort(kind="stable").argsort()]
    return None


def _scores(learner: Learner, matrix: Any, held: Mask) -> Floats:
    parts = in_parts(np.flatnonzero(held))
    return np.vstack([predict(learner, rows_of(matrix[some])) for some in parts])
