"""From a batch of pages to each one's probabilities, or to the reason why it has none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from genre_rerank.arrays import Floats
from genre_rerank.errors import GenreRerankError, NoGenre
from genre_rerank.model.classes import Classes
from genre_rerank.model.features import FeatureTable, Reading
from genre_rerank.model.head import Head
from genre_rerank.model.result import Result
from genre_rerank.model.vectorizer import Medium
from genre_rerank.pages.page import Page

Outcome: TypeAlias = Floats | Result

CLEARED = 0.25  # a supposed wall is a real page if, without its headline, it is less likely one
_BEFORE_SITE_NAME = re.compile(r"\s[|\-–—·:]\s")


@dataclass(frozen=True)
class Scoring:
    heads: Mapping[Medium, Head]
    classes: Classes

    def __call__(self, pages: Sequence[Page]) -> list[Outcome]:
        first_looks = zip(pages, self._outcomes(pages), strict=True)
        return [self._second_look(page, outcome)[1] for page, outcome in first_looks]

    def head_for(self, page: Page) -> Head:
        if page.has_html and "html" in self.heads:
            return self.heads["html"]
        if "text" not in self.heads:
            raise NoGenre("the model needs HTML, and the page has none")
        return self.heads["text"]

    def as_judged(self, page: Page) -> Page:
        [outcome] = self._outcomes([page])
        return self._second_look(page, outcome)[0]

    def _second_look(self, page: Page, outcome: Outcome) -> tuple[Page, Outcome]:
        """A thread or a manual about an error is titled like one, so a wall is judged untitled too.

        Gives the page as it is judged in the end, and its outcome.
        """
        if self._chance_of_a_wall(outcome) <= 0.5:
            return page, outcome
        head = self.head_for(page)
        view = head.view(page.replace())
        if head.correction_for(view):  # its owner has had the last word
            return page, outcome
        untitled = _without_headline(view)
        [second] = self._outcomes([untitled])
        is_real = not isinstance(second, Result) and self._chance_of_a_wall(second) < CLEARED
        return (untitled, second) if is_real else (page, outcome)

    def _chance_of_a_wall(self, outcome: Outcome) -> float:
        none = self.classes.none
        return 0.0 if none is None or isinstance(outcome, Result) else float(outcome[none])

    def _outcomes(self, pages: Sequence[Page]) -> list[Outcome]:
        outcomes: dict[int, Outcome] = {}
        readings: dict[Medium, dict[int, Reading]] = {medium: {} for medium in self.heads}
        for place, page in enumerate(pages):
            try:
                head = self.head_for(page)
                # A copy, or a caller's list of 5,000 pages would keep 5,000 trees alive.
                view = head.view(page if page.is_parsed else page.replace())
                readings[head.medium][place] = head.read(view)
            except (GenreRerankError, MemoryError) as error:
                outcomes[place] = Result.of_error(error)
        for medium, batch in readings.items():
            scored = self._scored(self.heads[medium], list(batch.values()))
            outcomes |= zip(batch, scored, strict=True)
        return [outcomes[place] for place in range(len(pages))]

    def _scored(self, head: Head, readings: list[Reading]) -> list[Outcome]:
        """A batch that fails is scored again page by page, so that it costs its cause alone."""
        if not readings:
            return []
        try:
            return [*head.probabilities(FeatureTable.of(head.featurizers, readings), self.classes)]
        except (GenreRerankError, MemoryError) as error:
            if len(readings) == 1:
                return [Result.of_error(error)]
        return [outcome for reading in readings for outcome in self._scored(head, [reading])]


def _without_headline(page: Page) -> Page:
    """The title's first part goes, there and wherever the page repeats it."""
    headline = _BEFORE_SITE_NAME.split(page.title)[0]
    title = page.title.removeprefix(headline) or " "  # or the page's own would be read again
    if page.has_html:
        return page.replace(html=page.html.replace(headline, ""), title=title)
    return page.replace(text=page.text.replace(headline, ""), title=title)
