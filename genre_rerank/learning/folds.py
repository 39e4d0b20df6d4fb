"""Cross-validation: a result for each page, from a model that never saw it."""

from typing import Literal, TypeAlias

import numpy as np

from genre_rerank.arrays import Ints
from genre_rerank.errors import ModelError, NoGenre
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.fitting import in_parts
from genre_rerank.learning.forms import Form
from genre_rerank.learning.samples import Samples
from genre_rerank.learning.sites import assign_folds, site_numbers
from genre_rerank.learning.trainer import Trainer
from genre_rerank.model.classes import Classes
from genre_rerank.model.features import TOO_LITTLE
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
    fold_of = folds_of(corpus, folds, split, seed)
    as_html, as_text = Form("html", url=not hide_url), Form("text", url=not hide_url)
    trainer = Trainer(corpus, method, registry, seed, vocabulary, testing=(as_html, as_text))
    by_form: dict[Form, dict[int, Result]] = {as_text: {}, as_html: {}}
    for fold in range(folds):
        held_out = np.flatnonzero(fold_of == fold)
        for media in trainer.sharing():
            heads, samples = trainer.heads(np.flatnonzero(fold_of != fold), media)
            for head in heads:
                form = as_html if head.medium == "html" else as_text
                by_form[form] |= _results(head, corpus.classes, samples, form, held_out)
    # As in classifying, a page is judged by its HTML where it can be.
    results = by_form[as_text] | ({} if text_only else by_form[as_html]) | trainer.samples.failures
    no_html = Result.of_error(NoGenre("the model needs HTML"))
    return [results.get(row, no_html) for row in range(len(corpus))]


def folds_of(corpus: Corpus, folds: int = 5, split: Split = "site", seed: int = 0) -> Ints:
    """Each page's fold."""
    groups = site_numbers(corpus.sites) if split == "site" else np.arange(len(corpus))
    if not 2 <= folds <= (count := len(np.unique(groups))):
        raise ModelError(f"cannot make {folds} folds by {split} from {count} {split}(s)")
    return assign_folds(corpus.targets, groups, folds, seed)


def _results(
    head: Head, classes: Classes, samples: Samples, form: Form, rows: Ints
) -> dict[int, Result]:
    wanted = set(rows.tolist())
    results = {r: why for (r, f), why in samples.refusals.items() if f == form and r in wanted}
    chosen = np.flatnonzero([s.form == form and s.row in wanted for s in samples.listing])
    for some in in_parts(chosen):
        table = samples.table.take(some)
        judged = classes.results(head.probabilities(table, classes))
        for sample, result, evidence in zip(some, judged, table.evidence, strict=True):
            enough = evidence >= head.least_evidence
            results[samples.listing[sample].row] = result if enough else Result(error=TOO_LITTLE)
    return results
