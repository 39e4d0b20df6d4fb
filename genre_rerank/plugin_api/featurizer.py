"""A featurizer maps a page to tokens, named numbers or a ready sparse row."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, TypeAlias

from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.component import Component
from genre_rerank.plugin_api.rows import SparseRow, hash_names

Features: TypeAlias = Iterable[str] | Mapping[str, float] | SparseRow


class Featurizer(Component):
    """Subclass this and write `__call__`. Raise `NoGenre` there to leave a page without a genre."""

    needs_html: ClassVar[bool] = False
    """If true, it is never given a text page."""
    needs_url: ClassVar[bool] = False
    """If true, it is left out when the labels were derived from URLs."""

    def __call__(self, page: Page) -> Features:
        raise NotImplementedError

    def fit(self, pages: Sequence[Page], labels: Sequence[tuple[str, ...]]) -> None:
        """Learn from the training pages and each one's genres; keep the result in `self.state`."""

    def names(self, page: Page) -> Mapping[int, str]:
        """Readable names for this page's features, by key. Write it if you return a `SparseRow`."""
        features = self(page)
        names = [] if isinstance(features, SparseRow) else list(features)
        return dict(zip(hash_names(names).tolist(), names, strict=True))

    @classmethod
    def learns(cls) -> bool:
        return cls.fit is not Featurizer.fit


def featurizer(
    name: str, *, version: int = 1, needs_html: bool = False, needs_url: bool = False
) -> Callable[[Callable[[Page], Features]], type[Featurizer]]:
    """Turn a function of a page into a featurizer."""

    def decorate(function: Callable[[Page], Features]) -> type[Featurizer]:
        members = {
            "name": name,
            "version": version,
            "needs_html": needs_html,
            "needs_url": needs_url,
            "__call__": staticmethod(function),
            "__doc__": function.__doc__,
            "__module__": function.__module__,
        }
        return type(function.__name__, (Featurizer,), members)

    return decorate
