from genre_rerank import Featurizer, Page, featurizer, hookimpl


@featurizer("metadata", needs_html=True)
def metadata(page: Page) -> list[str]:
    """The names of the meta tags."""
    return list(page.meta)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [metadata]
