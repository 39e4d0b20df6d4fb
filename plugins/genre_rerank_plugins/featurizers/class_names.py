"""Templates name their parts in English whatever the page's language: `post`, `price`, `byline`."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import HashedWords, HashingFeaturizer


class ClassNames(HashingFeaturizer):
    """The words in class names and ids."""

    name = "class-names"
    needs_html = True

    def hashed(self, page: Page) -> HashedWords:
        names = [node.id or "" for node in page.main.root.css("[id]")[:200]]
        ancestor = page.main.original.parent
        while ancestor and ancestor.is_element_node:  # `<body class="single-product">`
            names.append(ancestor.attrs.sget("class"))
            ancestor = ancestor.parent
        return HashedWords(" ".join([*names, *page.main.classes]), marks=False)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [ClassNames]
