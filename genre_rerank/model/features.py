"""From pages to a table of their features: each page is read by itself, and the rest is batched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genre_rerank.arrays import Floats, Ints, Mask
from genre_rerank.errors import NoGenre
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.calls import Extracted, extract, prepare
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.method import Scaling
from genre_rerank.plugin_api.rows import SparseRows

TOO_LITTLE = "too little to judge"
AMPLE_TEXT = 2500  # characters; a page with more is no easier to judge


class Reading(NamedTuple):
    """All that is kept of a page once its tree is freed."""

    evidence: int
    handicaps: tuple[float, ...]
    prepared: dict[str, Any]
    """By featurizer."""


def read(page: Page, featurizers: Sequence[Featurizer], least_evidence: int = 1) -> Reading:
    """Raises `PageError`, `NoGenre` or `PluginError`."""
    # In bytes, which is fair to scripts that say much in a character. A title counts for little.
    evidence = len(page.main_text[:1000].strip().encode()) + min(len(page.title), 40)
    if evidence < least_evidence:
        raise NoGenre(TOO_LITTLE)
    shortness = max(0.0, 1 - len(page.main_text) / AMPLE_TEXT)
    prepared = {featurizer.name: prepare(featurizer, page) for featurizer in featurizers}
    lacks_url = not page.url and any(featurizer.needs_url for featurizer in featurizers)
    return Reading(evidence, (lacks_url, not page.title, shortness), prepared)


@dataclass(frozen=True)
class FeatureBlock:
    """One featurizer's rows. A page that it was not given is not `present`, and has none."""

    rows: SparseRows
    present: Mask
    scaling: Scaling

    @classmethod
    def of(cls, featurizer: Featurizer, readings: Sequence[Reading]) -> "FeatureBlock":
        name = featurizer.name
        present = np.array([name in reading.prepared for reading in readings], bool)
        prepared = [reading.prepared[name] for reading in readings if name in reading.prepared]
        rows, scaling = (_extract_each_once if featurizer.slow else extract)(featurizer, prepared)
        if len(rows) < len(readings):
            rows = SparseRows(rows.keys, rows.values, rows.edges[np.append(0, present.cumsum())])
        return cls(rows, present, scaling)

    def take(self, rows: Ints) -> "FeatureBlock":
        return FeatureBlock(self.rows.take(rows), self.present[rows], self.scaling)


@dataclass(frozen=True)
class FeatureTable:
    evidence: Ints
    """How much each page has to read."""
    handicaps: Floats
    """Pages by what makes one harder to judge, from 0 to 1: no URL, no title, a short text."""
    blocks: dict[str, FeatureBlock]

    @classmethod
    def of(cls, featurizers: Iterable[Featurizer], readings: Sequence[Reading]) -> "FeatureTable":
        return cls(
            np.array([reading.evidence for reading in readings], int),
            np.array([reading.handicaps for reading in readings], float).reshape(-1, 3),
            {featurizer.name: FeatureBlock.of(featurizer, readings) for featurizer in featurizers},
        )

    def take(self, rows: Ints) -> "FeatureTable":
        blocks = {name: block.take(rows) for name, block in self.blocks.items()}
        return FeatureTable(self.evidence[rows], self.handicaps[rows], blocks)


def _extract_each_once(featurizer: Featurizer, prepared: Sequence[Any]) -> Extracted:
    """In training, the forms of one page share the very object that was prepared from it."""
    _, firsts, places = np.unique([id(each) for each in prepared], True, True)
    rows, scaling = extract(featurizer, [prepared[first] for first in firsts])
    return Extracted(rows.take(places), scaling)
