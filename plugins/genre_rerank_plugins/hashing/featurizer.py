"""The bases of the featurizers that hash their features without ever spelling them out."""

from collections.abc import Sequence
from typing import Any, ClassVar

from genre_rerank import BatchFeaturizer, Ints, Page, SparseRows
from genre_rerank_plugins.hashing.ngrams import HashedNgrams
from genre_rerank_plugins.hashing.words import HashedWords


class HashingFeaturizer(BatchFeaturizer):
    def hashed(self, prepared: Sequence[Any]) -> HashedWords | HashedNgrams:
        raise NotImplementedError

    def batch(self, prepared: Sequence[Any]) -> SparseRows:
        return self.hashed(prepared).rows()

    def names(self, page: Page) -> dict[int, str]:
        return self.hashed([self.prepare(page)]).names()


class WordFeaturizer(HashingFeaturizer):
    """`prepare` gives a text. Prose keeps its marks and pairs; anything else, its words alone."""

    is_prose: ClassVar[bool] = True

    def hashed(self, prepared: Sequence[str]) -> HashedWords:
        return HashedWords(prepared, marks=self.is_prose, pairs=self.is_prose)


class NgramFeaturizer(HashingFeaturizer):
    """`prepare` gives an array of code points."""

    defaults: ClassVar[dict[str, Any]] = {"shortest": 3, "longest": 5}

    def hashed(self, prepared: Sequence[Ints]) -> HashedNgrams:
        return HashedNgrams(prepared, self.settings["shortest"], self.settings["longest"])
