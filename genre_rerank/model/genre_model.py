"""The model: pages in, genre scores out."""

import os
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from genre_rerank.errors import ModelError, PluginError, describe
from genre_rerank.model import archive
from genre_rerank.model.classes import Classes
from genre_rerank.model.explaining import Explanation, explain
from genre_rerank.model.head import Head, drawn_to
from genre_rerank.model.migrating import migrated
from genre_rerank.model.result import Result
from genre_rerank.model.rules import Rules
from genre_rerank.model.saving import dump_heads, load_heads
from genre_rerank.model.scoring import Outcome, Scoring
from genre_rerank.model.vectorizer import Medium
from genre_rerank.pages.page import Page
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.registry import Registry

BUNDLED = Path(__file__).with_name("bundled.model")
BATCH = 32


class GenreModel:
    """A palette, and a head for HTML pages, for text pages, or one for each."""

    def __init__(
        self,
        classes: Classes,
        heads: dict[Medium, Head],
        about: dict[str, Any],
        rules: Rules | None = None,
    ) -> None:
        self.classes, self.palette, self.heads = classes, classes.palette, heads
        self.about = about
        """How it was trained: the method's name and the number of pages of each class."""
        self.rules = rules or Rules()
        self._scoring = Scoring(heads, classes)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | None = None, registry: Registry | None = None
    ) -> "GenreModel":
        """Open a model file, or the bundled model. Nothing in the file is ever run."""
        path, registry = Path(BUNDLED if path is None else path), registry or Registry()
        try:
            members = archive.read(path)
            saved = migrated(archive.unpack(members))
            classes = Classes(tuple(saved["classes"]), Palette.from_json(saved))
            heads = load_heads(saved, classes, registry)
            model = cls(classes, heads, saved["about"], Rules(saved["rules"]))
        except (ModelError, PluginError) as error:
            raise type(error)(f"cannot use the model {path}: {error}") from error
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise ModelError(f"the model {path} is damaged ({describe(error)})") from error
        model.id = archive.digest(members)
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        archive.write(Path(path), self._members())

    @cached_property
    def id(self) -> str:
        """A hash of the model's content."""
        return archive.digest(self._members())

    def classify(self, pages: Iterable[Page]) -> list[Result]:
        """A result for each page, in order. A bad page gets one too, with its `error`."""
        remaining, results = iter(pages), list[Result]()
        while batch := list(islice(remaining, BATCH)):
            outcomes = map(self._ruled, batch, self._scoring(batch))
            results += self._results(list(outcomes))
        return results

    def explain(self, page: Page) -> Explanation:
        """What drove a page's genre. Raises if the page cannot be judged."""
        if rule := self.rules.first_for(page.url):
            return Explanation(rule=str(rule))
        return explain(self._scoring.head_for(page), self._scoring.as_judged(page), self.classes)

    def _ruled(self, page: Page, outcome: Outcome) -> Outcome:
        """A rule holds even for a page with too little to judge."""
        rule = self.rules.first_for(page.url)
        if not rule or (isinstance(outcome, Result) and outcome.failed):
            return outcome
        unjudged = np.zeros(len(self.classes.names))
        probabilities = unjudged if isinstance(outcome, Result) else outcome
        return drawn_to(self.classes.under(rule.label), probabilities)

    def _results(self, outcomes: list[Outcome]) -> list[Result]:
        scored = [outcome for outcome in outcomes if not isinstance(outcome, Result)]
        results = iter(self.classes.results(np.array(scored)) if scored else [])
        return [outcome if isinstance(outcome, Result) else next(results) for outcome in outcomes]

    def _members(self) -> dict[str, bytes]:
        own = {"classes": self.classes.names, "about": self.about, "rules": self.rules.rules}
        return archive.pack(self.palette.to_json() | own | dump_heads(self.heads))
