"""Templates name their parts in English whatever the page's language: `post`, `price`, `byline`."""

from genre_rerank import Featurizer, Page, hookimpl
from genre_rerank_plugins.hashing import WordFeaturizer


class ClassNames(WordFeaturizer):
    """The words in class names and ids."""

    name = "class-names"
    needs_html = True
    is_prose = False

    def prepare(self, page: Page) -> str:
        names = [node.id or "" for node in page.main.root.css("[id]")[:200]]
        ancestor = page.main.original.parent
        while ancestor and ancestor.is_element_node:  # `<body class="single-product">`
            names.append(ancestor.attrs.sget("class"))
            ancestor = ancestor.parent
        return " ".join([*names, *page.main.classes])


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [ClassNames]
