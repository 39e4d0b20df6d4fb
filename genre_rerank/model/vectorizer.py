"""Featurizers with their encoders: from a table of features to rows of the feature matrix."""

from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from typing import Literal, TypeAlias

from genre_rerank.model.encoder import Encoder
from genre_rerank.model.features import FeatureTable
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.rows import SparseRows

Medium: TypeAlias = Literal["html", "text"]


class Vectorizer:
    def __init__(
        self,
        featurizers: Sequence[Featurizer],
        encoders: Sequence[Encoder],
        text_only: Collection[str] = (),
    ) -> None:
        self.featurizers, self.encoders, self.text_only = featurizers, encoders, text_only
        edges = [0, *accumulate(len(encoder.keys) for encoder in encoders)]
        self.width = edges[-1]
        self.blocks = {f.name: slice(*edges[i : i + 2]) for i, f in enumerate(featurizers)}

    def featurizers_for(self, medium: Medium) -> list[Featurizer]:
        return suited_to(medium, self.featurizers, self.text_only)

    def __call__(self, table: FeatureTable) -> SparseRows:
        """Encode each block that the table has, and lay them side by side."""
        encoded = []
        for (name, span), encode in zip(self.blocks.items(), self.encoders, strict=True):
            if name in table.blocks:
                rows = encode(table.blocks[name])
                encoded.append(SparseRows(rows.keys + span.start, rows.values, rows.edges))
        return SparseRows.side_by_side(encoded)


def suited_to(
    medium: Medium, featurizers: Iterable[Featurizer], text_only: Collection[str]
) -> list[Featurizer]:
    if medium == "html":
        return [featurizer for featurizer in featurizers if featurizer.name not in text_only]
    return [featurizer for featurizer in featurizers if not featurizer.needs_html]
