"""From labelled pages to a calibrated model."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from genre_rerank.glossary import Meaning
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.example import Example
from genre_rerank.learning.trainer import Trainer
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.result import Result
from genre_rerank.plugin_api.method import Method
from genre_rerank.plugin_api.registry import Registry

OnUnused: TypeAlias = Callable[[Example, Result], None]


def warn_of_unused(example: Example, result: Result) -> None:
    warnings.warn(f"not trained on {example.page.id or 'a page'}: {result.error}", stacklevel=3)


def train(
    examples: Iterable[Example] | Corpus,
    method: str | Method = "default",
    *,
    registry: Registry | None = None,
    seed: int = 0,
    vocabulary: GenreModel | None = None,
    glossary: Mapping[str, Meaning] | None = None,
    on_unused: OnUnused = warn_of_unused,
) -> GenreModel:
    """Train a model.

    Featurizers that learn keep what they learnt in the `vocabulary` model, if one is given.
    `on_unused` hears of each page that could not be learnt from, and why.
    """
    registry = registry or Registry()
    method = registry.method(method) if isinstance(method, str) else method
    corpus = examples if isinstance(examples, Corpus) else Corpus(examples)
    palette = corpus.palette.with_glossary(glossary or {})
    trainer = Trainer(corpus, method, registry, seed, vocabulary)
    model = trainer.model(np.arange(len(corpus)))
    for row, result in trainer.unused().items():
        on_unused(corpus.examples[row], result)
    return GenreModel(replace(model.classes, palette=palette), model.heads, model.about)
