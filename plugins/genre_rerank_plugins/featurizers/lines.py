"""The lines of a page: cards, posts and table rows repeat a rhythm of short and long ones."""

import numpy as np

from genre_rerank import Featurizer, Ints, Page, hookimpl
from genre_rerank_plugins.hashing import NgramFeaturizer, WordFeaturizer

MAX_LINES = 300
SHORT = 50  # characters


class Rhythm(NgramFeaturizer):
    """Sequences of the rough lengths of the main text's lines."""

    name = "rhythm"
    defaults = {"shortest": 1, "longest": 3}

    def prepare(self, page: Page) -> Ints:
        # As letters, to be readable in explanations. A run between tags is not a line of text.
        first_letter = ord("A" if page.has_html else "a")
        lengths = np.array([len(line) for line in _lines(page) if line])
        return np.asarray(np.frexp(lengths)[1] + first_letter, np.uint32)


class ShortLines(WordFeaturizer):
    """Words and pairs of the short lines: all that is left of buttons and labels in plain text."""

    name = "short-lines"
    defaults = {"characters": 2000}

    def prepare(self, page: Page) -> str:
        short = (line for line in _lines(page) if 0 < len(line) < SHORT)
        return " | ".join(short)[: self.settings["characters"]]


def _lines(page: Page) -> list[str]:
    lines = page.main.runs if page.has_html else page.main_text.split("\n", MAX_LINES)
    return lines[:MAX_LINES]


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Rhythm, ShortLines]
