from genre_rerank import Featurizer, Page, featurizer, hookimpl


@featurizer("tags", needs_html=True)
def tags(page: Page) -> list[str]:
    """The tags of the elements."""
    return page.elements.tags


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [tags]
