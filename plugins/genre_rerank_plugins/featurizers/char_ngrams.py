"""Wording and punctuation, in any language, with no tokenizer."""

from genre_rerank import Featurizer, Ints, Page, hookimpl
from genre_rerank_plugins.hashing import NgramFeaturizer, code_points


class CharNgrams(NgramFeaturizer):
    """Character n-grams of the opening of the main text."""

    name = "char-ngrams"
    defaults = {"shortest": 3, "longest": 5, "characters": 1000}

    def prepare(self, page: Page) -> Ints:
        # Many crawlers drop line breaks, so nothing may depend on them.
        text = " ".join(page.main_text[: self.settings["characters"]].lower().split())
        return code_points(text)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [CharNgrams]
