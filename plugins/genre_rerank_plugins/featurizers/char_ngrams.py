"""Wording and punctuation, in any language, with no tokenizer."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import HashedNgrams, HashingFeaturizer, code_points


class CharNgrams(HashingFeaturizer):
    """Character n-grams of the opening of the main text."""

    name = "char-ngrams"
    defaults = {"shortest": 3, "longest": 5, "characters": 1000}

    def hashed(self, page: Page) -> HashedNgrams:
        # Many crawlers drop line breaks, so nothing may depend on them.
        text = " ".join(page.main_text[: self.settings["characters"]].lower().split())
        return HashedNgrams(code_points(text), self.settings["shortest"], self.settings["longest"])


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [CharNgrams]
