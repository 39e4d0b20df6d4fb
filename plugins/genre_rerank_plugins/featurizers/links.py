"""A thread links to `/members/`, a category to `/products/`, an article to `/author/`."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import HashedWords, HashingFeaturizer

MAX_LINKS = 100


class Links(HashingFeaturizer):
    """The words in the addresses that the main area links to."""

    name = "links"
    needs_html = True
    needs_url = True  # a page often links to itself

    def hashed(self, page: Page) -> HashedWords:
        links = page.main.root.css("a")[:MAX_LINKS]
        return HashedWords(" ".join(a.attrs.sget("href")[:120] for a in links), marks=False)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [Links]
