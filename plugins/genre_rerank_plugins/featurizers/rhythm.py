"""Cards, posts and table rows repeat a rhythm of short and long lines, in any language."""

import numpy as np

from genre_rerank import Featurizer, Ints, Page, hookimpl
from genre_rerank_plugins.hashing import NgramFeaturizer

MAX_LINES = 300


class Rhythm(NgramFeaturizer):
    """Sequences of the rough lengths of the main text's lines."""

    name = "rhythm"
    defaults = {"shortest": 1, "longest": 3}

    def prepare(self, page: Page) -> Ints:
        lines = page.main.runs if page.has_html else page.main_text.split("\n", MAX_LINES)
        # As letters, to be readable in explanations. A run between tags is not a line of text.
        first_letter = ord("A" if page.has_html else "a")
        lengths = np.array([len(line) for line in lines[:MAX_LINES] if line])
        return np.asarray(np.frexp(lengths)[1] + first_letter, np.uint32)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Rhythm]
