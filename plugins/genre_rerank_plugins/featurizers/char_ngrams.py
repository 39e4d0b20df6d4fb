"""Hashed character n-grams: wording and punctuation, in any language, with no tokenizer."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from genre_rerank import Featurizer, Ints, Page, SparseRow, hookimpl

_MULTIPLIER = np.uint32(0x9E3779B1)


class CharNgrams(Featurizer):
    """Character n-grams of the opening of the main text."""

    name = "char-ngrams"
    defaults: ClassVar[dict[str, Any]] = {"shortest": 3, "longest": 5, "characters": 8000}

    def __call__(self, page: Page) -> SparseRow:
        return SparseRow.count(np.concatenate([keys for _, keys in self._keys(self._text(page))]))

    def names(self, page: Page) -> dict[int, str]:
        text = self._text(page)
        lengths = self._keys(text)
        return {key: text[i : i + n] for n, keys in lengths for i, key in enumerate(keys.tolist())}

    def _text(self, page: Page) -> str:
        return page.main_text[: self.settings["characters"]].lower()

    def _keys(self, text: str) -> Iterator[tuple[int, Ints]]:
        """A rolling hash: each length's keys extend the last length's by one character."""
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        keys = codes
        for length in range(1, self.settings["longest"] + 1):
            if length > 1:
                keys = keys[:-1] * _MULTIPLIER + codes[length - 1 :]
            if length >= self.settings["shortest"]:
                yield length, keys


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [CharNgrams]
