"""The text features of Kanaris and Stamatatos: a vocabulary chosen by frequency alone."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from genre_rerank import Featurizer, Page, SparseRow, hash_names, hookimpl
from genre_rerank_plugins.algorithms.local_maxs import LENGTHS, dominant_ngrams, keys_of
from genre_rerank_plugins.hashing import HashedNgrams, code_points


class DominantNgrams(Featurizer):
    """Character 3- to 5-grams chosen by LocalMaxs."""

    name = "dominant-ngrams"
    defaults = {"per_length": 8000, "binary": True}

    def fit(self, pages: Sequence[Page], labels: Sequence[tuple[str, ...]]) -> None:
        grams = dominant_ngrams("\n".join(map(_text, pages)), self.settings["per_length"])
        keys = [keys_of([gram for gram in grams if len(gram) == n], n) for n in LENGTHS]
        self.state = {"keys": np.unique(np.concatenate(keys))}

    def __call__(self, page: Page) -> SparseRow:
        return _in_vocabulary(self._hashed(page).rows()[0], self)

    def names(self, page: Page) -> dict[int, str]:
        return self._hashed(page).names()

    def _hashed(self, page: Page) -> HashedNgrams:
        return HashedNgrams([code_points(_text(page))], min(LENGTHS), max(LENGTHS))


class FrequentWords(Featurizer):
    """The commonest words of the training pages."""

    name = "frequent-words"
    defaults = {"count": 8000, "binary": True}

    def fit(self, pages: Sequence[Page], labels: Sequence[tuple[str, ...]]) -> None:
        counts = Counter(word for page in pages for word in _words(page))
        commonest = (word for word, _ in counts.most_common(self.settings["count"]))
        self.state = {"keys": np.unique(hash_names(commonest))}

    def __call__(self, page: Page) -> SparseRow:
        return _in_vocabulary(SparseRow.of_tokens(_words(page)), self)

    def names(self, page: Page) -> dict[int, str]:
        return dict(zip(hash_names(words := _words(page)).tolist(), words, strict=True))


def _text(page: Page) -> str:
    return " ".join(f"{page.title} {page.text}".lower().split())


def _words(page: Page) -> list[str]:
    return re.findall(r"\w+", _text(page))


def _in_vocabulary(row: SparseRow, featurizer: Featurizer) -> SparseRow:
    known = np.isin(row.keys, featurizer.state["keys"], assume_unique=True)
    counts = row.values[known]
    return SparseRow(row.keys[known], np.sign(counts) if featurizer.settings["binary"] else counts)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [DominantNgrams, FrequentWords]
