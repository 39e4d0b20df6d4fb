"""The structural features of Kanaris and Stamatatos."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.algorithms.relief import relief_weights

LEAST_OCCURRENCES = 3


class TagFrequencies(Featurizer):
    """How often the page has each of the tags that ReliefF chose."""

    name = "tag-frequencies"
    needs_html = True
    defaults = {"least_weight": 0.0}

    def fit(self, pages: Sequence[Page], labels: Sequence[tuple[str, ...]]) -> None:
        counts, totals = [_tags(page) for page in pages], Counter[str]()
        for each in counts:
            totals.update(each)
        tags = sorted(tag for tag, total in totals.items() if total >= LEAST_OCCURRENCES)
        classes = np.unique(["|".join(genres) for genres in labels], return_inverse=True)[1]
        weights = relief_weights(
            np.array([[each[t] for t in tags] for each in counts], float), classes
        )
        chosen = weights > self.settings["least_weight"]
        self.state = {"tags": [tag for tag, kept in zip(tags, chosen, strict=True) if kept]}

    def __call__(self, page: Page) -> dict[str, float]:
        counts = _tags(page)
        return {tag: counts[tag] for tag in self.state["tags"]}


def _tags(page: Page) -> Counter[str]:
    return Counter(element.tag or "" for element in page.tree.css("*"))


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [TagFrequencies]
