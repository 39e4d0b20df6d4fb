"""From labelled pages to a calibrated model."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from genre_rerank.arrays import Ints
from genre_rerank.errors import ModelError, NoGenre, PageError
from genre_rerank.learning.calibrating import fit_calibration
from genre_rerank.learning.corpus import Corpus, Example, Reading, View
from genre_rerank.learning.matrices import row_of, stack
from genre_rerank.learning.sites import assign_folds, site_numbers
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.encoder import Encoder
from genre_rerank.model.extension import BACKGROUND_PAGES, sketches
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.head import Head, Vectorizer, predict
from genre_rerank.model.result import Result
from genre_rerank.plugin_api.calls import blaming
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.learner import Learner, TrainingSet
from genre_rerank.plugin_api.method import Block, Method
from genre_rerank.plugin_api.registry import Registry

CALIBRATION_FOLDS = 3
AMPLE_EVIDENCE = 60  # a sentence
OnUnused: TypeAlias = Callable[[Example, Result], None]


def warn_of_unused(example: Example, result: Result) -> None:
    warnings.warn(f"not trained on {example.page.id or 'a page'}: {result.error}", stacklevel=3)


def train(
    examples: Iterable[Example],
    method: str | Method = "default",
    *,
    registry: Registry | None = None,
    seed: int = 0,
    vocabulary: GenreModel | None = None,
    on_unused: OnUnused = warn_of_unused,
) -> GenreModel:
    """Train a model.

    Featurizers that learn keep what they learnt in the `vocabulary` model, if one is given.
    `on_unused` hears of each page that could not be learnt from, and why.
    """
    registry = registry or Registry()
    method = registry.method(method) if isinstance(method, str) else method
    trainer = Trainer(Corpus(examples), method, registry, seed, vocabulary)
    model = trainer.model(np.arange(len(trainer.corpus)))
    for row, result in sorted(trainer.unused.items()):
        on_unused(trainer.corpus.examples[row], result)
    return model


@dataclass
class Trainer:
    """Trains on any rows of a corpus. Nothing that it fits sees another row."""

    corpus: Corpus
    method: Method
    registry: Registry
    seed: int = 0
    vocabulary: GenreModel | None = None

    def __post_init__(self) -> None:
        self.unused: dict[int, Result] = {}
        if len(self.corpus.palette.genres) < 2:
            raise ModelError(f"training needs two genres or more; all are {self.corpus.palette}")

    def forms(self) -> list[str]:
        """The heads to train: `html` if it can learn every genre, `text` if it has features."""
        text_blocks = self._blocks("text")
        html_everywhere = self.corpus.targets[self.corpus.has_html].any(axis=0).all()
        forms = ["html"] if html_everywhere and len(text_blocks) < len(self.method.blocks) else []
        forms += ["text"] if text_blocks else []
        if not forms:
            raise ModelError(f"the method {self.method.name!r} needs HTML pages of every genre")
        return forms

    def model(self, rows: Ints) -> GenreModel:
        heads = {form: self.head(rows, form) for form in self.forms()}
        counts = self.corpus.targets[np.setdiff1d(rows, list(self.unused))].sum(axis=0).tolist()
        pages = dict(zip(self.corpus.palette.genres, counts, strict=True))
        return GenreModel(self.corpus.palette, heads, {"method": self.method.name, "pages": pages})

    def head(self, rows: Ints, form: str) -> Head:
        vectorizer, data, readings = self.training_set(rows, form)
        calibration = self._calibration(data, np.array(list(readings)))
        # In a corpus with near-empty pages, emptiness is evidence too.
        emptiest = np.quantile([reading.evidence for reading in readings.values()], 0.002)
        least_evidence = int(np.clip(emptiest / 2, 1, AMPLE_EVIDENCE))
        sample = np.random.default_rng(self.seed).permutation(len(readings))[:BACKGROUND_PAGES]
        background = sketches(row_of(data.matrix, i) for i in sample)
        return Head(vectorizer, self._learner(data), calibration, least_evidence, background)

    def training_set(
        self, rows: Ints, form: str
    ) -> tuple[Vectorizer, TrainingSet, dict[int, Reading]]:
        """The fitted featurizers, the matrix, and the corpus rows that went into it."""
        blocks = self._blocks(form)
        rows = rows[self.corpus.has_html[rows]] if form == "html" else rows
        featurizers = [self._featurizer(block, rows, form) for block in blocks]
        readings = self._read(rows, form, featurizers)
        palette, targets = self.corpus.palette, self.corpus.targets[list(readings)]
        if targets.any(axis=0).sum() < 2:
            reasons = "".join(f"; one is {each.error}" for each in list(self.unused.values())[:1])
            raise ModelError(f"training needs usable pages of two genres or more{reasons}")
        pages = [reading.features for reading in readings.values()]
        encoders = [Encoder.fit(b, [page[i] for page in pages]) for i, b in enumerate(blocks)]
        vectorizer = Vectorizer(featurizers, encoders)
        if not vectorizer.width:
            raise ModelError("the pages have no features in common to learn from")
        matrix = stack([vectorizer.join(page) for page in pages], vectorizer.width)
        rest = vectorizer.blocks, palette.genres, palette.multilabel, self.seed
        return vectorizer, TrainingSet(matrix, targets, *rest), readings

    def _blocks(self, form: str) -> list[Block]:
        if form == "html":
            return [block for block in self.method.blocks if not block.text_only]
        kind = self.registry.featurizer
        return [block for block in self.method.blocks if not kind(block.featurizer).needs_html]

    def _featurizer(self, block: Block, rows: Ints, form: str) -> Featurizer:
        featurizer = self.registry.featurizer(block.featurizer)(**block.settings)
        if not featurizer.learns():
            return featurizer
        for head in self.vocabulary.heads.values() if self.vocabulary else ():
            for fitted in head.vectorizer.featurizers:
                if fitted.name == featurizer.name:
                    return fitted
        rows = np.array(list(self._read(rows, form, [])), np.int64)
        with blaming(featurizer):
            featurizer.fit(
                self.corpus.pages(rows, View(form)), [self.corpus.labels[r] for r in rows]
            )
        return featurizer

    def _read(self, rows: Ints, form: str, featurizers: list[Featurizer]) -> dict[int, Reading]:
        readings = {}
        for row in rows.tolist():
            try:
                readings[row] = self.corpus.read(row, View(form), featurizers)
            except (NoGenre, PageError) as error:
                # A page that taught the HTML head was used, even if its bare text is too little.
                if form == "html" or not self.corpus.has_html[row] or "html" not in self.forms():
                    self.unused[row] = Result.of_error(error)
        return readings

    def _learner(self, data: TrainingSet) -> Learner:
        learner = self.registry.learner(self.method.learner)(**self.method.learner_settings)
        with blaming(learner):
            learner.fit(data)
        return learner

    def _calibration(self, data: TrainingSet, sources: Ints) -> Calibration:
        """Calibrate on unseen sites; on unseen pages if a genre has too few sites for that."""
        for groups in site_numbers(self.corpus.sites)[sources], sources:
            if len(np.unique(groups)) < CALIBRATION_FOLDS:
                continue
            fold_of = assign_folds(data.targets, groups, CALIBRATION_FOLDS, self.seed)
            folds = [fold_of == fold for fold in np.unique(fold_of)]
            present = data.targets.any(axis=0)
            if all((data.targets[~held].any(axis=0) == present).all() for held in folds):
                break
        else:  # a genre has a single page
            genres = len(data.genres)
            return Calibration(np.eye(genres), np.zeros(genres), data.multilabel)
        scores = np.zeros(data.targets.shape)
        for held in folds:
            learner = self._learner(data.subset(~held))
            scores[held] = [predict(learner, row_of(data.matrix, i)) for i in np.flatnonzero(held)]
        stacked = self.method.calibration == "stacked"
        return fit_calibration(scores, data.targets, data.multilabel, stacked)
