"""Labelled pages, and their features, which are computed once however many folds use them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, overload

import numpy as np

from genre_rerank.arrays import Ints, Mask
from genre_rerank.errors import GenreRerankError, ModelError, PluginError
from genre_rerank.learning.sites import site_of
from genre_rerank.model.genre_model import require_text
from genre_rerank.pages.page import Page
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.calls import Extracted, extract
from genre_rerank.plugin_api.featurizer import Featurizer

Copy: TypeAlias = Callable[[Page], Page] | None
Outcome: TypeAlias = Extracted | GenreRerankError


@dataclass(frozen=True)
class Example:
    """A page with its genre, or its genres. `site` defaults to the URL's registered domain."""

    page: Page
    genres: str | Sequence[str]
    site: str | None = None


@dataclass(frozen=True)
class View:
    """One way to read every page: as `html` or `text`, and as it is or as an altered copy."""

    form: str
    copy: Copy = None

    def __call__(self, page: Page) -> Page:
        page = self.copy(page) if self.copy else page
        return page if self.form == "html" else page.without_html()


class Corpus:
    def __init__(self, examples: Iterable[Example]) -> None:
        self.examples = list(examples)
        if not self.examples:
            raise ModelError("there are no labelled pages")
        self.labels = _unified([example.genres for example in self.examples])
        genres = tuple(sorted({genre for labels in self.labels for genre in labels}))
        self.palette = Palette(genres, any(len(labels) > 1 for labels in self.labels))
        self.targets: Mask = np.array([[g in labels for g in genres] for labels in self.labels])
        self.has_html: Mask = np.array([example.page.has_html for example in self.examples])
        self.sites = [(e.site or site_of(e.page.url)).strip().lower() for e in self.examples]
        self._cache: dict[tuple[View, int, type[Featurizer], str], Outcome] = {}
        self._unreadable: dict[int, GenreRerankError | None] = {}

    def __len__(self) -> int:
        return len(self.examples)

    def pages(self, rows: Ints, view: View) -> Sequence[Page]:
        return _FreshPages([self.examples[row].page for row in rows], view)

    def unreadable(self, row: int) -> GenreRerankError | None:
        """Why a page cannot be judged whatever the method, if so."""
        if row not in self._unreadable:
            self._check(row, self.examples[row].page.replace())
        return self._unreadable[row]

    def _check(self, row: int, page: Page) -> None:
        try:
            require_text(page)
            self._unreadable[row] = None
        except GenreRerankError as error:
            self._unreadable[row] = _detached(error)

    def features(
        self, row: int, views: Sequence[View], featurizers: Sequence[Featurizer]
    ) -> list[list[Extracted] | GenreRerankError]:
        """For each view of one page, every featurizer's output, or the first error."""
        original = self.examples[row].page.replace()
        if row not in self._unreadable:
            self._check(row, original)
        if error := self._unreadable[row]:
            return [error] * len(views)
        return [self._features(row, original, view, featurizers) for view in views]

    def _features(
        self, row: int, original: Page, view: View, featurizers: Sequence[Featurizer]
    ) -> list[Extracted] | GenreRerankError:
        page, outputs = None, []
        for featurizer in featurizers:
            key = (view, row, type(featurizer), json.dumps(featurizer.settings, default=repr))
            if (outcome := self._cache.get(key)) is None:
                try:
                    page = page or view(original)
                    outcome = extract(featurizer, page)
                except PluginError as error:
                    raise PluginError(f"{error} (on {original.id or f'page {row}'})") from error
                except GenreRerankError as error:
                    outcome = _detached(error)
                if not featurizer.learns():
                    self._cache[key] = outcome
            if isinstance(outcome, GenreRerankError):
                return outcome
            outputs.append(outcome)
        return outputs


class _FreshPages(Sequence[Page]):
    """Hands out copies, so that a page's views are freed once its reader has moved on."""

    def __init__(self, pages: list[Page], view: View) -> None:
        self._pages, self._view = pages, view

    def __len__(self) -> int:
        return len(self._pages)

    def __iter__(self) -> Iterator[Page]:
        return (self._view(page.replace()) for page in self._pages)

    @overload
    def __getitem__(self, index: int) -> Page: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Page]: ...
    def __getitem__(self, index: int | slice) -> Page | Sequence[Page]:
        if isinstance(index, slice):
            return _FreshPages(self._pages[index], self._view)
        return self._view(self._pages[index].replace())


def _detached(error: GenreRerankError) -> GenreRerankError:
    return type(error)(str(error))  # its traceback would keep the page's views alive


def _unified(labels: list[str | Sequence[str]]) -> list[tuple[str, ...]]:
    """Spell each genre one way, the commonest: `Forum ` and `forum` are the same."""
    lists = [[each] if isinstance(each, str) else each for each in labels]
    lists = [[" ".join(genre.split()) for genre in each if genre.strip()] for each in lists]
    if not all(lists):
        raise ModelError(f"page {[bool(each) for each in lists].index(False) + 1} has no genre")
    counts = Counter(genre for each in lists for genre in each)
    spelling = {g.casefold(): g for g in sorted(counts, key=lambda g: (counts[g], g))}
    return [tuple(sorted({spelling[genre.casefold()] for genre in each})) for each in lists]
