from genre_rerank import Featurizer, Page, featurizer, hookimpl
from genre_rerank_plugins.tokens import words


@featurizer("title")
def title(page: Page) -> list[str]:
    """The words of the title."""
    return words(page.title)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [title]
