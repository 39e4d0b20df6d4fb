"""Scores a user's index in place."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Self

from genre_rerank import Result, notes_in, palette_in, to_mapping
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.enriching.census import Chunks, is_current
from genre_rerank_tools.enriching.fetching import Fetcher
from genre_rerank_tools.enriching.job import Job
from genre_rerank_tools.enriching.models import (
    BUNDLED,
    ChosenModel,
    ModelName,
    not_at_hand,
    owners_model,
)
from genre_rerank_tools.enriching.scoring import Scorer
from genre_rerank_tools.enriching.settings import Settings
from genre_rerank_tools.enriching.survey import Survey
from genre_rerank_tools.enriching.sweeping import Outcome, Sweep
from genre_rerank_tools.errors import EngineError
from genre_rerank_tools.workers.classifier import Classifier

TRIAL_PAGES = 200


class Backfill(Job):
    def __init__(self, index: Index, model: ModelName | None, settings: Settings) -> None:
        super().__init__(index, settings)
        self.survey.require_content()
        if model is None and settings.replace_palette:
            model = BUNDLED
        note = self.survey.note("model")
        self._is_presumed = model is None and not note
        if model is None and note:
            self.model = ChosenModel.noted(note, index.name)
        else:
            self.model = ChosenModel.named(model or BUNDLED)
        if not settings.replace_palette:
            _require_room(self.survey, self.model)

    def __enter__(self) -> Self:
        super().__enter__()
        if self._is_presumed and (theirs := owners_model(self.census.counts.models, self.model.id)):
            raise not_at_hand(self.survey.index.name, theirs, "its file is not recorded")
        classifier = Classifier(self.model.file, self.settings.workers, self.settings.time_limit)
        self._classifier = self._resources.enter_context(classifier)
        self._scorer = Scorer(self._classifier, self.survey.field, self.survey.batch)
        return self

    def trial(self) -> tuple[list[Result], float]:
        """The results for the documents of some pages, and how many were classified a second."""
        stride = sum(1 for _ in self.census.pages()) // TRIAL_PAGES + 1
        chosen = islice(self.census.pages(), 0, None, stride)
        pages = list(Fetcher(self.survey, self.survey.batch)(chosen))
        results = [update.result for update in self._scorer(pages)]
        start = time.monotonic()  # again, now that the workers are up
        timed = sum(1 for _ in self._scorer(pages * len(self._classifier)))
        return results, max(timed, 1) / (time.monotonic() - start + 1e-3)

    def _is_due(self, page: Chunks) -> bool:
        return self.settings.force or not is_current(page, self.model.id)

    def _update(self, index: str, pages: Iterable[Chunks]) -> Iterator[Outcome]:
        if self._classifier.model.id != self.model.id:
            raise EngineError("the model file changed during the run; run again")
        self._map(index)
        return Sweep(self.survey, self._scorer, self.settings.rate).run(pages)

    def _finish(self) -> None:
        for index in self.survey.mappings:
            self._map(index)

    def _map(self, index: str) -> None:
        """Give a concrete index the genre field, and note the model and fields for the next run."""
        survey, current = self.survey, self.survey.mappings[index]
        notes = {"model": self.model.note, "fields": survey.fields.named}
        body = to_mapping(self.model.palette, survey.field, current, **notes)
        if notes_in(body, survey.field) != notes_in(current, survey.field):
            survey.connection.request("PUT", index, "_mapping", body=body)
            current["_meta"] = body["_meta"]


def _require_room(survey: Survey, model: ChosenModel) -> None:
    """An index grows into a palette that holds its own. Any other would strand its searchers."""
    for mapping in survey.mappings.values():
        if (own := palette_in(mapping, survey.field)) and not model.palette.holds(own):
            raise EngineError(
                f"{survey.index.name} holds scores for another palette ({own}) than the model's; "
                "name its own model with --model, keep both with another --field, or move over "
                "with --replace-palette"
            )
