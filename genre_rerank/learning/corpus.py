"""Labelled pages, and their features, which are computed once however many folds use them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias, overload

import numpy as np

from genre_rerank.arrays import Ints, Mask
from genre_rerank.errors import ModelError, NoGenre, PluginError
from genre_rerank.learning.sites import site_of
from genre_rerank.model.head import TOO_LITTLE, evidence_in
from genre_rerank.pages.page import Page
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.calls import Extracted, extract
from genre_rerank.plugin_api.featurizer import Featurizer

Outcome: TypeAlias = Extracted | str  # the features, or why the page gets no genre


class Reading(NamedTuple):
    evidence: int
    features: list[Extracted]


@dataclass(frozen=True)
class Example:
    """A page with its genre, or its genres. `site` defaults to the URL's registered domain."""

    page: Page
    genres: str | Sequence[str]
    site: str | None = None


@dataclass(frozen=True)
class View:
    """One way to read every page: as `html` or as `text`, with or without its URL."""

    form: str
    hide_url: bool = False

    def __call__(self, page: Page) -> Page:
        """A copy, so that the page's tree is freed once its reader has moved on."""
        page = page.replace(url=None) if self.hide_url else page.replace()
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
        self._evidence: dict[tuple[View, int], int] = {}
        self._features: dict[tuple[View, int, type[Featurizer], str], Outcome] = {}

    def __len__(self) -> int:
        return len(self.examples)

    def pages(self, rows: Ints, view: View) -> Sequence[Page]:
        return _FreshPages([self.examples[row].page for row in rows], view)

    def read(self, row: int, view: View, featurizers: Sequence[Featurizer]) -> Reading:
        """Every featurizer's output for one page. Raises `PageError` or `NoGenre` if none."""
        page = cache(lambda: view(self.examples[row].page))
        if (view, row) not in self._evidence:
            self._evidence[view, row] = evidence_in(page())
        if not self._evidence[view, row]:
            raise NoGenre(TOO_LITTLE)
        outputs = []
        for featurizer in featurizers:
            key = (view, row, type(featurizer), repr(featurizer.settings))
            outcome = self._features.get(key) or _outcome(featurizer, page())
            if not featurizer.learns():
                self._features[key] = outcome
            if isinstance(outcome, str):
                raise NoGenre(outcome)
            outputs.append(outcome)
        return Reading(self._evidence[view, row], outputs)


def _outcome(featurizer: Featurizer, page: Page) -> Outcome:
    try:
        return extract(featurizer, page)
    except NoGenre as reason:
        return str(reason)
    except PluginError as error:
        raise PluginError(f"{error} (on the page {page.id or 'with no id'})") from error


class _FreshPages(Sequence[Page]):
    def __init__(self, pages: list[Page], view: View) -> None:
        self._pages, self._view = pages, view

    def __len__(self) -> int:
        return len(self._pages)

    def __iter__(self) -> Iterator[Page]:
        return (self._view(page) for page in self._pages)

    @overload
    def __getitem__(self, index: int) -> Page: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Page]: ...
    def __getitem__(self, index: int | slice) -> Page | Sequence[Page]:
        if isinstance(index, slice):
            return _FreshPages(self._pages[index], self._view)
        return self._view(self._pages[index])


def _unified(labels: list[str | Sequence[str]]) -> list[tuple[str, ...]]:
    """Spell each genre one way, the commonest: `Forum ` and `forum` are the same."""
    lists = [[each] if isinstance(each, str) else each for each in labels]
    lists = [[" ".join(genre.split()) for genre in each if genre.strip()] for each in lists]
    if not all(lists):
        raise ModelError(f"page {[bool(each) for each in lists].index(False) + 1} has no genre")
    counts = Counter(genre for each in lists for genre in each)
    spelling = {g.casefold(): g for g in sorted(counts, key=lambda g: (counts[g], g))}
    return [tuple(sorted({spelling[genre.casefold()] for genre in each})) for each in lists]
