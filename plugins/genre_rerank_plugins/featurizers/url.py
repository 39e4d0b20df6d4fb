from genre_rerank import Featurizer, Page, featurizer, hookimpl
from genre_rerank_plugins.tokens import words


@featurizer("url", needs_url=True)
def url(page: Page) -> list[str]:
    """The words of the URL."""
    return words(page.url)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [url]
