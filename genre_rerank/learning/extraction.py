"""A method's featurizers, applied to a corpus: what they read, and the matrix that they give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genre_rerank.arrays import Ints
from genre_rerank.errors import ModelError
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.fitting import fit_encoder, matrix_of
from genre_rerank.learning.forms import Form, Plan
from genre_rerank.learning.samples import Sample, Sampler, Samples
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.model.vectorizer import Medium, Vectorizer
from genre_rerank.plugin_api.calls import blaming, create
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.learner import TrainingSet
from genre_rerank.plugin_api.method import Block, Method
from genre_rerank.plugin_api.registry import Registry

FURTHER_FORM = 0.4  # how much it counts, beside the form that a page came in


class Encoded(NamedTuple):
    vectorizer: Vectorizer
    data: TrainingSet
    samples: Samples
    chosen: Ints
    """The place in `samples` of each row of the data."""
    listing: list[Sample]
    """The sample behind each row of the data."""

    def rows_in(self, form: Form) -> Ints:
        return np.flatnonzero([sample.form == form for sample in self.listing])


class Extraction:
    def __init__(
        self,
        corpus: Corpus,
        method: Method,
        registry: Registry | None = None,
        seed: int = 0,
        vocabulary: GenreModel | None = None,
        testing: tuple[Form, ...] = (),
    ) -> None:
        if len(corpus.classes.names) < 2 or not corpus.palette.genres:
            raise ModelError(
                f"training needs two genres or more; all are {corpus.classes.names[0]}"
            )
        self.corpus, self.method, self.registry = corpus, method, registry or Registry()
        self.seed, self.vocabulary = seed, vocabulary
        self._blocks = list(method.blocks)
        if method.wall_filter and corpus.classes.none is None:
            self._blocks.append(method.wall_filter)
        self._featurizers = {block.featurizer: self._create(block) for block in self._blocks}
        text_only = frozenset(block.featurizer for block in self._blocks if block.text_only)
        teaching = tuple(Form(medium) for medium in self._possible_media())
        self._sampler = Sampler(Plan(teaching, testing, method.all_forms), text_only)
        fixed = not any(featurizer.learns() for featurizer in self._featurizers.values())
        self.samples = corpus.samples(self._sampler, [*self._featurizers.values()] if fixed else [])
        self.media = self._media()

    def unused(self) -> dict[int, Result]:
        """The pages that teach nothing, and why."""
        teaching = (s for s in self.samples.listing if s.teaches and s.form.medium in self.media)
        used = {sample.row for sample in teaching}
        refusals = reversed(self.samples.refusals.items())
        why = {row: result for (row, _), result in refusals} | self.samples.failures
        no_html = Result(error="the method needs HTML, and the page has none")
        return {row: why.get(row, no_html) for row in range(len(self.corpus)) if row not in used}

    def encoded(self, rows: Ints, media: Sequence[Medium]) -> Encoded:
        """The fitted featurizers and encoders, and the matrix that they give."""
        corpus, blocks = self.corpus, self._blocks_for(media)
        featurizers = [self._fitted(block, rows, media[0]) for block in blocks]
        samples = corpus.samples(self._sampler, featurizers)
        pages = np.array([sample.row for sample in samples.listing], int)
        teaching = [sample.teaches and sample.form.medium in media for sample in samples.listing]
        chosen = np.flatnonzero(np.array(teaching, bool) & np.isin(pages, rows))
        pages = pages[chosen]
        if corpus.targets[pages].any(axis=0).sum() < 2:
            reasons = "".join(f"; one is {each.error}" for each in list(self.unused().values())[:1])
            raise ModelError(f"training needs usable pages of two genres or more{reasons}")
        encoders = [fit_encoder(block, samples.table, chosen, pages) for block in blocks]
        vectorizer = Vectorizer(featurizers, encoders, self._sampler.text_only)
        if not vectorizer.width:
            raise ModelError("the pages have no features in common to learn from")
        data = TrainingSet(
            matrix=matrix_of(vectorizer, samples.table, chosen),
            targets=corpus.targets[pages],
            blocks=vectorizer.blocks,
            genres=corpus.classes.names,
            multilabel=corpus.palette.multilabel,
            seed=self.seed,
            also=corpus.also[pages],
            weights=np.where(np.append(True, pages[1:] != pages[:-1]), 1.0, FURTHER_FORM),
        )
        return Encoded(vectorizer, data, samples, chosen, [samples.listing[i] for i in chosen])

    def _possible_media(self) -> list[Medium]:
        """`html` if a featurizer needs it, and `text` if one does not."""
        needs = {self._featurizers[block.featurizer].needs_html for block in self.method.blocks}
        media: dict[bool, Medium] = {True: "html", False: "text"}
        return [medium for need, medium in media.items() if need in needs]

    def _media(self) -> list[Medium]:
        """A head for HTML must be able to learn every genre."""
        with_html = [sample.row for sample in self.samples.listing if sample.form.medium == "html"]
        readable = [sample.row for sample in self.samples.listing]
        in_html, in_any = (self.corpus.targets[rows].any(axis=0) for rows in (with_html, readable))
        has_every_genre = bool(with_html) and (in_html == in_any).all()
        media = [each for each in self._possible_media() if each == "text" or has_every_genre]
        if not media:
            raise ModelError(f"the method {self.method.name!r} needs HTML pages of every genre")
        return media

    def _blocks_for(self, media: Sequence[Medium]) -> list[Block]:
        return [
            block
            for block in self._blocks
            if ("html" in media and not block.text_only)
            or ("text" in media and not self._featurizers[block.featurizer].needs_html)
        ]

    def _create(self, block: Block) -> Featurizer:
        return create(self.registry.featurizer(block.featurizer), block.settings)

    def _fitted(self, block: Block, rows: Ints, medium: Medium) -> Featurizer:
        if not self._featurizers[block.featurizer].learns():
            return self._featurizers[block.featurizer]
        for head in self.vocabulary.heads.values() if self.vocabulary else ():
            for fitted in head.vectorizer.featurizers:
                if fitted.name == block.featurizer:
                    return fitted
        form, featurizer = Form("text" if block.text_only else medium), self._create(block)
        usable = np.intersect1d(rows, [s.row for s in self.samples.listing if s.form == form])
        with blaming(featurizer):
            featurizer.fit(self.corpus.pages(usable, form), [self.corpus.labels[r] for r in usable])
        return featurizer
