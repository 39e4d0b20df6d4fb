"""A whole plugin: genre-rerank evaluate pages.csv --plugin THIS_FILE --featurizer button-words"""

from genre_rerank import Page, featurizer, hookimpl


@featurizer("button-words", needs_html=True)
def button_words(page: Page) -> list[str]:
    """The words on the page's buttons."""
    buttons = page.main.root.css("button")
    return [word for button in buttons for word in button.text().lower().split()]


@hookimpl
def register_featurizers() -> list[type]:
    return [button_words]
