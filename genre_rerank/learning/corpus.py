"""Labelled pages, and their features, which are computed once however many folds use them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeAlias, overload

import numpy as np

from genre_rerank.arrays import Mask
from genre_rerank.errors import GenreRerankError, ModelError, PluginError
from genre_rerank.learning.example import Example, classes_of
from genre_rerank.learning.forms import Form
from genre_rerank.learning.samples import Batch, Sampler, Samples
from genre_rerank.model.result import Result
from genre_rerank.pages.page import Page
from genre_rerank.pages.site import site_of
from genre_rerank.plugin_api.featurizer import Featurizer

BATCH = 24
# Runs the sampler on each batch, with these featurizers or copies of them, on any number of cores.
Spread: TypeAlias = Callable[
    [Sampler, Sequence[Featurizer], list[Batch]], Iterable[Samples | GenreRerankError]
]


def in_this_process(
    sampler: Sampler, featurizers: Sequence[Featurizer], batches: list[Batch]
) -> Iterable[Samples]:
    return (sampler.samples(featurizers, batch) for batch in batches)


class Corpus:
    def __init__(self, examples: Iterable[Example], spread: Spread = in_this_process) -> None:
        self.examples, self._spread = list(examples), spread
        if not self.examples:
            raise ModelError("there are no labelled pages")
        self.classes, self.labels = classes_of(self.examples)
        self.palette = self.classes.palette
        self.targets = self._mask(self.labels)
        self.also = self._mask(example.also for example in self.examples) & ~self.targets
        self.sites = [(e.site or site_of(e.page.url)).strip().lower() for e in self.examples]
        self._latest: tuple[Sampler, set[object], Samples] | None = None

    def __len__(self) -> int:
        return len(self.examples)

    def pages(self, rows: Iterable[int], form: Form) -> Sequence[Page]:
        return _FreshPages([self.examples[row] for row in rows], form)

    def samples(self, sampler: Sampler, featurizers: Sequence[Featurizer]) -> Samples:
        """The features of every page. Asking again, even for fewer featurizers, reads nothing."""
        if any(featurizer.learns() for featurizer in featurizers):
            # What they learnt is in this process. The spread only finds the pages that do harm.
            failures = self.samples(sampler, []).failures
            rows = [row for row in range(len(self)) if row not in failures]
            samples = Samples.joined(self._read(in_this_process, sampler, featurizers, rows))
            return replace(samples, failures=failures)
        wanted: set[object] = {(type(each), repr(each.settings)) for each in featurizers}
        if not (self._latest and self._latest[0] == sampler and self._latest[1] >= wanted):
            samples = Samples.joined(
                self._read(self._spread, sampler, featurizers, range(len(self)))
            )
            self._latest = sampler, wanted, samples
        return self._latest[2]

    def _read(
        self,
        spread: Spread,
        sampler: Sampler,
        featurizers: Sequence[Featurizer],
        rows: Iterable[int],
        size: int = BATCH,
    ) -> Iterator[Samples]:
        """A batch that fails is read again page by page. A plugin's failure stops the run."""
        numbered = ((row, self.examples[row]) for row in rows)
        batches = list(iter(lambda: list(islice(numbered, size)), []))
        nothing, retry = sampler.samples(featurizers, []), list[int]()
        yield nothing
        for outcome, batch in zip(spread(sampler, featurizers, batches), batches, strict=True):
            if isinstance(outcome, Samples):
                yield outcome
            elif isinstance(outcome, PluginError):
                raise outcome
            elif size > 1:
                retry += [row for row, _ in batch]
            else:
                yield replace(nothing, failures={row: Result.of_error(outcome) for row, _ in batch})
        if retry:
            yield from self._read(spread, sampler, featurizers, retry, size=1)

    def _mask(self, labels: Iterable[Iterable[str]]) -> Mask:
        """Pages by classes."""
        classes = [name.casefold() for name in self.classes.names]
        named = ({name.casefold() for name in names} for names in labels)
        return np.array([[name in names for name in classes] for names in named])


class _FreshPages(Sequence[Page]):
    def __init__(self, examples: list[Example], form: Form) -> None:
        self._examples, self._form = examples, form

    def __len__(self) -> int:
        return len(self._examples)

    def __iter__(self) -> Iterator[Page]:
        return (self._form(example.load()) for example in self._examples)

    @overload
    def __getitem__(self, index: int) -> Page: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Page]: ...
    def __getitem__(self, index: int | slice) -> Page | Sequence[Page]:
        if isinstance(index, slice):
            return _FreshPages(self._examples[index], self._form)
        return self._form(self._examples[index].load())
