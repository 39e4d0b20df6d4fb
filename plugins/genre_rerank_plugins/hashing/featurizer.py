"""The base of the featurizers that hash their features without ever spelling them out."""

from typing import Protocol

from genre_rerank import Featurizer, Page, SparseRow


class Hashed(Protocol):
    def row(self) -> SparseRow: ...
    def names(self) -> dict[int, str]: ...


class HashingFeaturizer(Featurizer):
    def hashed(self, page: Page) -> Hashed:
        raise NotImplementedError

    def __call__(self, page: Page) -> SparseRow:
        return self.hashed(page).row()

    def names(self, page: Page) -> dict[int, str]:
        return self.hashed(page).names()
