"""A sample is a page in one form. This reads their features, in whichever process runs it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from genre_rerank.errors import NoGenre, PageError, PluginError
from genre_rerank.learning.example import Example
from genre_rerank.learning.forms import Form, Plan
from genre_rerank.learning.pile import Pile
from genre_rerank.model.features import FeatureTable, Reading, read
from genre_rerank.model.result import Result
from genre_rerank.model.vectorizer import suited_to
from genre_rerank.pages.page import Page
from genre_rerank.plugin_api.featurizer import Featurizer

Batch: TypeAlias = list[tuple[int, Example]]  # each with its row in the corpus


class Sample(NamedTuple):
    row: int
    form: Form
    teaches: bool


@dataclass(frozen=True)
class Samples:
    listing: list[Sample]
    table: FeatureTable
    """A row for each sample."""
    refusals: dict[tuple[int, Form], Result]
    """Why a page, in some form, has no sample."""
    failures: dict[int, Result]
    """Why a page could not be read at all."""

    @classmethod
    def joined(cls, parts: Iterable["Samples"]) -> "Samples":
        listing, pile, refusals, failures = [], Pile(), {}, {}
        for part in parts:
            listing += part.listing
            pile.add(part.table)
            refusals.update(part.refusals)
            failures.update(part.failures)
        return cls(listing, pile.table(), refusals, failures)


@dataclass(frozen=True)
class Sampler:
    plan: Plan
    text_only: Collection[str]

    def __call__(self, featurizers: Sequence[Featurizer], batches: list[Batch]) -> list[Samples]:
        return [self.samples(featurizers, batch) for batch in batches]

    def samples(self, featurizers: Sequence[Featurizer], batch: Batch) -> Samples:
        listing, readings = list[Sample](), list[Reading]()
        refusals, failures = dict[tuple[int, Form], Result](), dict[int, Result]()
        for row, example in batch:
            try:
                outcomes = self._read(featurizers, example.load(), row)
            except PageError as error:
                failures[row] = Result.of_error(error)
                continue
            except PluginError as error:
                raise PluginError(f"{error} (on the page {example.page.id or row + 1})") from error
            for sample, outcome in outcomes.items():
                if isinstance(outcome, Result):
                    refusals[row, sample.form] = outcome
                else:
                    listing.append(sample)
                    readings.append(outcome)
        return Samples(listing, FeatureTable.of(featurizers, readings), refusals, failures)

    def _read(
        self, featurizers: Sequence[Featurizer], page: Page, row: int
    ) -> dict[Sample, Reading | Result]:
        outcomes: dict[Sample, Reading | Result] = {}
        slow = {featurizer.name for featurizer in featurizers if featurizer.slow}
        shared: dict[str, object] = {}
        for form, teaches in self.plan.forms(page, row).items():
            sample = Sample(row, form, teaches)
            suited = suited_to(form.medium, featurizers, self.text_only)
            reused = {f.name: shared[f.name] for f in suited if f.name in shared and teaches}
            try:
                reading = read(form(page), [f for f in suited if f.name not in reused])
            except NoGenre as reason:
                outcomes[sample] = Result.of_error(reason)
                continue
            shared |= {name: reading.prepared[name] for name in slow & reading.prepared.keys()}
            outcomes[sample] = reading._replace(prepared=reading.prepared | reused)
        return outcomes
