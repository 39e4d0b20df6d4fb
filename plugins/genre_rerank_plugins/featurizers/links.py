"""A thread links to `/members/`, a category to `/products/`, an article to `/author/`."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import WordFeaturizer

MAX_LINKS = 100


class Links(WordFeaturizer):
    """The words in the addresses that the main area links to."""

    name = "links"
    needs_html = True
    needs_url = True  # a page often links to itself
    is_prose = False

    def prepare(self, page: Page) -> str:
        links = page.main.root.css("a")[:MAX_LINKS]
        return " ".join(link.attrs.sget("href")[:120] for link in links)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Links]
