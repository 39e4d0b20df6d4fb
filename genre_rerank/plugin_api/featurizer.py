"""A featurizer maps a page to tokens, named numbers, a dense array or a ready sparse row."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np

from genre_rerank.arrays import Floats
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.component import Component
from genre_rerank.plugin_api.rows import SparseRow, SparseRows, hash_names

Features: TypeAlias = Iterable[str] | Mapping[str, float] | SparseRow | Floats


class Featurizer(Component):
    """Subclass this and write `__call__`. Raise `NoGenre` there to leave a page without a genre."""

    needs_html: ClassVar[bool] = False
    """If true, it is never given a text page."""
    needs_url: ClassVar[bool] = False
    """If true, it is left out when the labels were derived from URLs."""
    slow: ClassVar[bool] = False
    """If true, training runs it once on a page, and not on each form that it makes of the page."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.set_up()

    def set_up(self) -> None:
        """Load whatever is costly to load. It is called once, with `self.settings` in place."""

    def __call__(self, page: Page) -> Features:
        raise NotImplementedError

    def fit(self, pages: Sequence[Page], labels: Sequence[tuple[str, ...]]) -> None:
        """Learn from the training pages and each one's genres; keep the result in `self.state`."""

    def names(self, page: Page) -> Mapping[int, str]:
        """Readable names for this page's features, by key. Write it if you return a `SparseRow`."""
        features = self(page)
        names = [] if isinstance(features, SparseRow | np.ndarray) else list(features)
        return dict(zip(hash_names(names).tolist(), names, strict=True))

    @classmethod
    def learns(cls) -> bool:
        return cls.fit is not Featurizer.fit


class BatchFeaturizer(Featurizer):
    """For work that is cheaper on many pages at once. Write `prepare` and `batch`."""

    def prepare(self, page: Page) -> Any:
        """Take what `batch` needs from a page, so that its tree need not be kept."""
        raise NotImplementedError

    def batch(self, prepared: Sequence[Any]) -> Sequence[Features] | Floats | SparseRows:
        """The features of each page, in order. A matrix holds a dense array in each row."""
        raise NotImplementedError

    def __call__(self, page: Page) -> Features:
        [features] = self.batch([self.prepare(page)])
        return features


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
