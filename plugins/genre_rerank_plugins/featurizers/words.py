"""Vocabulary. Words are cheaper than n-grams, so they can cover more of the page."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import HashedWords, HashingFeaturizer


class Words(HashingFeaturizer):
    """Words, and pairs of words, of the main text."""

    name = "words"
    defaults = {"characters": 6000}

    def hashed(self, page: Page) -> HashedWords:
        return HashedWords(page.main_text[: self.settings["characters"]], pairs=True)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Words]
