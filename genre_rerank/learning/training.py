"""From labelled pages to a calibrated model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from genre_rerank.arrays import Ints
from genre_rerank.errors import GenreRerankError, ModelError
from genre_rerank.learning.calibrating import fit_calibration
from genre_rerank.learning.corpus import Corpus, Example, View
from genre_rerank.learning.sites import assign_folds, site_numbers
from genre_rerank.model.calibration import Calibration
from genre_rerank.model.encoder import Encoder
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.head import Head, Vectorizer, predict
from genre_rerank.plugin_api.calls import Extracted, blaming
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.learner import Learner, TrainingSet
from genre_rerank.plugin_api.method import Block, Method
from genre_rerank.plugin_api.registry import Registry
from genre_rerank.plugin_api.rows import SparseRow

CALIBRATION_FOLDS = 3


def train(
    examples: Iterable[Example],
    method: str | Method = "default",
    *,
    registry: Registry | None = None,
    seed: int = 0,
    on_unused: Callable[[Example, GenreRerankError], None] = lambda example, error: None,
) -> GenreModel:
    """Train a model. `on_unused` hears of each page that could not be learnt from, and why."""
    registry = registry or Registry()
    method = registry.method(method) if isinstance(method, str) else method
    trainer = Trainer(Corpus(examples), method, registry, seed)
    model = trainer.model(np.arange(len(trainer.corpus)))
    for row, error in sorted(trainer.unused.items()):
        on_unused(trainer.corpus.examples[row], error)
    return model


@dataclass
class Trainer:
    """Trains on any rows of a corpus. Nothing that it fits sees another row."""

    corpus: Corpus
    method: Method
    registry: Registry
    seed: int = 0

    def __post_init__(self) -> None:
        self.unused: dict[int, GenreRerankError] = {}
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
        vectorizer, data, sources = self.training_set(rows, form)
        return Head(vectorizer, self._learner(data), self._calibration(data, sources))

    def training_set(self, rows: Ints, form: str) -> tuple[Vectorizer, TrainingSet, Ints]:
        """The fitted featurizers, the matrix, and the corpus row behind each of its rows."""
        blocks = self._blocks(form)
        featurizers = [self.registry.featurizer(b.featurizer)(**b.settings) for b in blocks]
        rows = rows[self.corpus.has_html[rows]] if form == "html" else rows
        rows = self._fit_featurizers(featurizers, rows, form)
        originals, samples, sources = self._extract(featurizers, rows, form)
        palette, targets = self.corpus.palette, self.corpus.targets[sources]
        if targets.any(axis=0).sum() < 2:
            reason = f" (for example: {next(iter(self.unused.values()))})" if self.unused else ""
            raise ModelError(f"training needs usable pages of two genres or more{reason}")
        encoders = [Encoder.fit(b, [page[i] for page in originals]) for i, b in enumerate(blocks)]
        vectorizer = Vectorizer(featurizers, encoders)
        if not vectorizer.width:
            raise ModelError("the pages have no features in common to learn from")
        joined = [vectorizer.join([each.row for each in sample]) for sample in samples]
        matrix = _stack(joined, vectorizer.width)
        rest = vectorizer.blocks, palette.genres, palette.multilabel, self.seed
        return vectorizer, TrainingSet(matrix, targets, *rest), sources

    def _blocks(self, form: str) -> list[Block]:
        kinds = [(b, self.registry.featurizer(b.featurizer)) for b in self.method.blocks]
        return [block for block, kind in kinds if form == "html" or not kind.needs_html]

    def _fit_featurizers(self, featurizers: list[Featurizer], rows: Ints, form: str) -> Ints:
        """Fit those that learn, on the rows that can be read; return those rows."""
        if learning := [featurizer for featurizer in featurizers if featurizer.learns()]:
            rows = np.array([row for row in rows.tolist() if self._readable(row)], np.int64)
        for featurizer in learning:
            labels = [self.corpus.labels[row] for row in rows]
            with blaming(featurizer):
                featurizer.fit(self.corpus.pages(rows, View(form)), labels)
        return rows

    def _readable(self, row: int) -> bool:
        if error := self.corpus.unreadable(row):
            self.unused[row] = error
        return error is None

    def _extract(
        self, featurizers: list[Featurizer], rows: Ints, form: str
    ) -> tuple[list[list[Extracted]], list[list[Extracted]], Ints]:
        views = [View(form), *(View(form, copy) for copy in self.method.copies)]
        originals, samples, sources = [], [], []
        for row in rows.tolist():
            original, *copies = self.corpus.features(row, views, featurizers)
            if isinstance(original, GenreRerankError):
                self.unused[row] = original
                continue
            usable = [original, *(copy for copy in copies if isinstance(copy, list))]
            originals.append(original)
            samples += usable
            sources += [row] * len(usable)
        return originals, samples, np.array(sources, np.int64)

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
            scores[held] = [predict(learner, _row(data.matrix, i)) for i in np.flatnonzero(held)]
        stacked = self.method.calibration == "stacked"
        return fit_calibration(scores, data.targets, data.multilabel, stacked)


def _stack(rows: Sequence[SparseRow], width: int) -> Any:
    starts = np.cumsum([0, *(len(row.keys) for row in rows)], dtype=np.int32)
    columns = np.concatenate([row.keys for row in rows], dtype=np.int32)
    values = np.concatenate([row.values for row in rows])
    return csr_array((values, columns, starts), shape=(len(rows), width))


def _row(matrix: Any, index: int) -> SparseRow:
    span = slice(*matrix.indptr[index : index + 2])
    return SparseRow(matrix.indices[span], matrix.data[span])
