"""Adds genres to a trained model, or renames and merges the ones it has."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from genre_rerank.arrays import Floats, Ints
from genre_rerank.errors import ModelError, NoGenre, PageError
from genre_rerank.learning.corpus import Corpus, Example, View
from genre_rerank.learning.training import OnUnused, warn_of_unused
from genre_rerank.model.extension import SKETCH_SCALE, Extension, sketches
from genre_rerank.model.genre_model import GenreModel
from genre_rerank.model.head import Head
from genre_rerank.model.result import Result
from genre_rerank.palette import Palette

LEAST_PAGES = 5
GAIN = 5.5  # larger inputs mean weaker regularisation, in every version of scikit-learn
LENIENCE = 1.0  # unseen pages of a new genre score lower than the few that it was fitted on


def extend(
    model: GenreModel,
    examples: Iterable[Example] = (),
    *,
    rename: Mapping[str, str] | None = None,
    hide_url: bool = False,
    on_unused: OnUnused = warn_of_unused,
) -> GenreModel:
    """A model that also knows the examples' genres, with the old ones called as `rename` says.

    Several genres renamed alike are merged. Examples of an old genre show what the new are not.
    Pass `hide_url` if the labels were derived from the URLs.
    """
    corpus = Corpus(examples) if (examples := list(examples)) else None
    if model.palette.multilabel or (corpus and corpus.palette.multilabel):
        raise ModelError("only single-label models can be extended; train a new model instead")
    renamed = {model.palette.resolve(old): new for old, new in (rename or {}).items()}
    old = [renamed.get(genre, genre) for genre in model.palette.genres]
    known = {genre.casefold() for genre in (*old, *model.palette.genres)}
    new = [g for g in corpus.palette.genres if g.casefold() not in known] if corpus else []
    if not new and not renamed:
        raise ModelError(f"nothing to add or rename: the model already knows {model.palette}")
    palette = Palette(tuple(sorted({*old, *new})))
    mapping = np.array([[float(a == b) for b in palette.genres] for a in (*old, *new)])
    heads, unused = {}, dict[int, Result]()
    for form, head in model.heads.items():
        view = View(form, hide_url)
        rows, classes = _sketched(corpus, head, view, new, unused) if corpus and new else ([], [])
        heads[form] = _extended(head, np.array(rows), np.array(classes), new, mapping)
    for row, result in sorted(unused.items()):
        on_unused(examples[row], result)
    return GenreModel(palette, heads, model.about | {"added": new, "renamed": renamed})


def _sketched(
    corpus: Corpus, head: Head, view: View, new: list[str], unused: dict[int, Result]
) -> tuple[list[Ints], list[int]]:
    rows, classes = [], []
    for row, (genre,) in enumerate(corpus.labels):
        if view.form == "text" or corpus.has_html[row]:
            try:
                reading = corpus.read(row, view, head.vectorizer.featurizers)
            except (NoGenre, PageError) as error:
                unused[row] = Result.of_error(error)
                continue
            rows.append(sketches([head.vectorizer.join(reading.features)])[0])
            classes.append(new.index(genre) + 1 if genre in new else 0)
    for genre, count in zip(new, np.bincount(classes, minlength=len(new) + 1)[1:], strict=True):
        if count < LEAST_PAGES:
            raise ModelError(
                f"adding {genre!r} takes {LEAST_PAGES} usable {view.form} pages, not {count}"
            )
    return rows, classes


def _extended(head: Head, rows: Ints, classes: Ints, new: list[str], mapping: Floats) -> Head:
    weights, bias = np.zeros((head.background.shape[1], 1)), np.zeros(1)
    background = head.background
    if new:
        background = np.vstack([head.background, rows])
        targets = np.concatenate([np.zeros(len(head.background), int), classes])
        learner = LogisticRegression(class_weight="balanced", max_iter=1000)
        learner.fit(background * (GAIN / SKETCH_SCALE), targets)
        weights, bias = GAIN * learner.coef_.T, learner.intercept_
        if len(new) == 1:  # with two classes, scikit-learn gives the second one's weights alone
            weights, bias = np.hstack([0 * weights, weights]), np.append(0, bias)
        bias[1:] += LENIENCE
    extension = Extension(weights.astype(np.float32), bias, mapping)
    return replace(head, background=background, extensions=[*head.extensions, extension])
