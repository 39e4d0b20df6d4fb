"""Cross-validation: a result for each page, from a model that never saw it."""

from typing import Literal, TypeAlias

import numpy as np

from genre_rerank.errors import ModelError, NoGenre, PageError
from genre_rerank.learning.corpus import Corpus, View
from genre_rerank.learning.sites import assign_folds, site_numbers
from genre_rerank.learning.training import Trainer
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.head import Head
from genre_rerank.model.result import Result
from genre_rerank.plugin_api.method import Method
from genre_rerank.plugin_api.registry import Registry

Split: TypeAlias = Literal["site", "page"]


def cross_validate(
    corpus: Corpus,
    method: Method,
    *,
    registry: Registry | None = None,
    folds: int = 5,
    split: Split = "site",
    seed: int = 0,
    vocabulary: GenreModel | None = None,
    text_only: bool = False,
    hide_url: bool = False,
) -> list[Result]:
    """`text_only` and `hide_url` strip the held-out pages; training is as always."""
    groups = site_numbers(corpus.sites) if split == "site" else np.arange(len(corpus))
    if not 2 <= folds <= (count := len(np.unique(groups))):
        raise ModelError(f"cannot make {folds} folds by {split} from {count} {split}(s)")
    trainer = Trainer(corpus, method, registry or Registry(), seed, vocabulary)
    forms = trainer.forms()
    form_of = np.where(corpus.has_html & ("html" in forms and not text_only), "html", "text")
    fold_of = assign_folds(corpus.targets, groups, folds, seed)
    results = [Result.of_error(NoGenre("the model needs HTML"))] * len(corpus)
    for fold in range(folds):
        for form in forms:
            held_out = np.flatnonzero((fold_of == fold) & (form_of == form)).tolist()
            if held_out:
                head = trainer.head(np.flatnonzero(fold_of != fold), form)
                for row in held_out:
                    results[row] = _result(corpus, row, View(form, hide_url), head)
    return results


def _result(corpus: Corpus, row: int, view: View, head: Head) -> Result:
    try:
        reading = corpus.read(row, view, head.vectorizer.featurizers)
        head.require(reading.evidence)
    except (NoGenre, PageError) as error:
        return Result.of_error(error)
    return Result.of(head.probabilities(head.vectorizer.join(reading.features)), corpus.palette)
