"""Text with its words blanked out: `Aa Aa $0.0` is a product card in any language."""

import numpy as np

from genre_rerank import Featurizer, Ints, Page, hookimpl
from genre_rerank_plugins.hashing import NgramFeaturizer, code_points


def _shape_table() -> Ints:
    shapes = np.full(1 << 16, ord("a"), np.uint32)
    for first, last in (0x21, 0xBF), (0x2010, 0x2BFF), (0x3001, 0x303F), (0xFF01, 0xFF20):
        shapes[first : last + 1] = range(first, last + 1)
    for first, last in (0x41, 0x5A), (0xC0, 0xDE), (0x391, 0x3A9), (0x400, 0x42F):
        shapes[first : last + 1] = ord("A")
    shapes[ord("a") : ord("z") + 1] = ord("a")
    shapes[ord("0") : ord("9") + 1] = ord("0")
    shapes[[*range(0x21), 0xA0, 0x3000]] = ord(" ")
    shapes[[0xA3, 0xA5, *range(0x20A0, 0x20C0)]] = ord("$")
    shapes[code_points("。，：？！（）")] = code_points(".,:?!()")
    return shapes


_SHAPES = _shape_table()


class Shapes(NgramFeaturizer):
    """Patterns of capitals, numbers and punctuation in the main text."""

    name = "shapes"
    defaults = {"shortest": 2, "longest": 5, "characters": 5000}

    def prepare(self, page: Page) -> Ints:
        shapes = _SHAPES.take(
            code_points(page.main_text[: self.settings["characters"]]), mode="clip"
        )
        shapes = _without_repeats(shapes)
        return _without_repeats(shapes.compress(shapes != ord(" ")))


def _without_repeats(codes: Ints) -> Ints:
    return codes[1:].compress(codes[1:] != codes[:-1])


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Shapes]
