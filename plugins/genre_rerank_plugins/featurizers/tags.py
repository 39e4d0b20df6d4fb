"""How the main area is marked up: tables and code, forms and buttons, quotes and times."""

from collections import Counter

from genre_rerank import Featurizer, Page, featurizer, hookimpl


@featurizer("tags", needs_html=True)
def tags(page: Page) -> Counter[str]:
    """The tag of each element in the main area."""
    return page.main.tags


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [tags]
