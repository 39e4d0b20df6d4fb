"""Titles follow their genre's habits: a question, a model number, a date, a count."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import HashedWords, HashingFeaturizer


class Title(HashingFeaturizer):
    """Words, and pairs of words, of the title."""

    name = "title"

    def hashed(self, page: Page) -> HashedWords:
        return HashedWords(page.title, pairs=True)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Title]
