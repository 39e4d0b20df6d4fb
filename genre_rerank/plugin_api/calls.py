"""Every call into a plugin goes through here: its output is checked and its failures name it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from types import TracebackType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.errors import GenreRerankError, PluginError, describe
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.component import Component
from genre_rerank.plugin_api.featurizer import BatchFeaturizer, Features, Featurizer
from genre_rerank.plugin_api.learner import Learner
from genre_rerank.plugin_api.method import Scaling
from genre_rerank.plugin_api.rows import SparseRow, SparseRows, hash_names

C = TypeVar("C", bound=Component)


class Extracted(NamedTuple):
    rows: SparseRows
    scaling: Scaling
    """What suits the kind of features that they were given as."""


class blaming:
    """A context that lays any failure at a plugin's door. A class, as it is entered so often."""

    def __init__(self, plugin: Component | type[Component]) -> None:
        self._plugin = plugin

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        is_foreign = not isinstance(error, GenreRerankError | MemoryError)
        if is_foreign and isinstance(error, Exception | SystemExit):
            raise PluginError(f"plugin {self._plugin.name!r} failed: {describe(error)}") from error


def create(kind: type[C], settings: Mapping[str, Any]) -> C:
    with blaming(kind):
        return kind(**settings)


def prepare(featurizer: Featurizer, page: Page) -> Any:
    """The part of a featurizer's work that needs the page itself."""
    with blaming(featurizer):
        if isinstance(featurizer, BatchFeaturizer):
            return featurizer.prepare(page)
        return _numeric(featurizer(page))


def extract(featurizer: Featurizer, prepared: Sequence[Any]) -> Extracted:
    """The rest of its work, for a batch of prepared pages."""
    if not prepared:
        return Extracted(SparseRows.of([]), "tfidf")
    with blaming(featurizer):
        if not isinstance(featurizer, BatchFeaturizer):
            extracted = _stacked(prepared)
        elif isinstance(batch := featurizer.batch(prepared), SparseRows):
            extracted = Extracted(batch, "tfidf")
        else:
            extracted = _stacked([_numeric(features) for features in batch])
        if len(extracted.rows) != len(prepared):
            raise ValueError(f"it gave {len(extracted.rows)} rows for {len(prepared)} pages")
        _require_finite(extracted.rows.values)
    return extracted


def row_of(featurizer: Featurizer, page: Page) -> SparseRow:
    return extract(featurizer, [prepare(featurizer, page)]).rows[0]


def predict(learner: Learner, rows: SparseRows) -> Floats:
    with blaming(learner):
        scores = np.asarray(learner.batch(rows), float)
        _require_finite(scores)
    return scores


def scaling_for(kinds: Iterable[Scaling]) -> Scaling:
    """An empty list may stand for any kind of features, so numbers outvote tokens."""
    return "standard" if "standard" in kinds else "tfidf"


def _numeric(features: Features) -> tuple[SparseRow, Scaling]:
    if isinstance(features, str):
        raise TypeError("it returned one string, not a list of tokens")
    if isinstance(features, SparseRow):
        keys, values = np.asarray(features.keys, np.uint32), np.asarray(features.values, np.float32)
        if keys.shape != values.shape:
            raise ValueError("a SparseRow needs a value for each key")
        return SparseRow(keys, values), "tfidf"
    if isinstance(features, np.ndarray) and features.dtype.kind in "biuf":
        values = features.astype(np.float32).ravel()
        return SparseRow(np.arange(len(values), dtype=np.uint32), values), "standard"
    if isinstance(features, Mapping):
        scaling: Scaling = "tfidf" if isinstance(features, Counter) else "standard"
        return SparseRow.of_numbers(features), scaling
    tokens = hash_names(features)
    return SparseRow(tokens, np.ones(len(tokens), np.float32)), "tfidf"


def _stacked(pages: Sequence[tuple[SparseRow, Scaling]]) -> Extracted:
    rows = SparseRows.of([row for row, _ in pages]).summed()
    return Extracted(rows, scaling_for(scaling for _, scaling in pages))


def _require_finite(values: Floats) -> None:
    if not np.isfinite(values).all():
        raise ValueError("it returned NaN or infinity")
