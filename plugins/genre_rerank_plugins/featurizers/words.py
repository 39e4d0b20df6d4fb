"""Vocabulary. Words are cheaper than n-grams, so they can cover more of the page."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import WordFeaturizer


class Words(WordFeaturizer):
    """Words, and pairs of words, of the main text."""

    name = "words"
    defaults = {"characters": 6000}

    def prepare(self, page: Page) -> str:
        return page.main_text[: self.settings["characters"]]


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Words]
