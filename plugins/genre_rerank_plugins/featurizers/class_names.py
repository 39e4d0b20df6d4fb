from genre_rerank import Featurizer, Page, featurizer, hookimpl
from genre_rerank_plugins.tokens import words


@featurizer("class-names", needs_html=True)
def class_names(page: Page) -> list[str]:
    """The words in class names."""
    return words(" ".join(set(page.elements.attribute("class").values())))


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [class_names]
