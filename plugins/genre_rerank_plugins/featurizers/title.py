"""Titles follow their genre's habits: a question, a model number, a date, a count."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import WordFeaturizer


class Title(WordFeaturizer):
    """Words, and pairs of words, of the title."""

    name = "title"

    def prepare(self, page: Page) -> str:
        return page.title


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Title]
