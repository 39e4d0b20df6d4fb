"""Adds `recipe` to the seven genres from 30 pages, and tests it on the other 90 among others.

The model is trained on four fifths of the sites, and the ordinary pages are the other fifth, in
turn. Figures are means over five draws of the 30. An ordinary page with the word "recipe" in its
title is taken for a recipe under another label: it is left out of the first row, and in the second
it counts as the error that its label makes it.
"""

import random
import re
import zlib
from collections.abc import Iterable
from itertools import compress

import numpy as np
from common import MODERN, examples, parser, table, train_quietly

from genre_rerank import GenreModel
from genre_rerank.learning import Example, extend

FOLDS = DRAWS = 5


def main() -> None:
    data = parser(__doc__).parse_args().data
    ordinary, recipes = examples(data, *MODERN), examples(data, "recipes")
    fold_of = np.array([zlib.crc32(e.site.encode()) % FOLDS for e in ordinary])
    before, after = np.empty(len(ordinary), object), np.empty((DRAWS, len(ordinary)), object)
    found = []
    for fold in range(FOLDS):
        held = fold_of == fold
        base = train_quietly(compress(ordinary, ~held))
        before[held] = genres(base, compress(ordinary, held))
        for draw in range(DRAWS):
            drawn = random.Random(draw).sample(recipes, len(recipes))
            model = extend(base, drawn[:30])
            found.append(genres(model, drawn[30:]).count("recipe"))
            after[draw, held] = genres(model, compress(ordinary, held))

    labels, hits, rows = np.array([e.genres[0] for e in ordinary]), np.mean(found), []
    titled = np.array(
        [bool(re.search(r"(?i)\brecipe\b", e.page.replace().title)) for e in ordinary]
    )
    for kept in ~titled, np.ones_like(titled):
        wrong = (after[:, kept] == "recipe").sum() / DRAWS
        figures = hits / (hits + wrong), hits / 90, 2 * hits / (hits + wrong + 90)
        accuracies = (before == labels)[kept].mean(), (after == labels)[:, kept].mean()
        rows.append([f"{kept.sum():,}", *figures, *accuracies])
    table(["ordinary pages", "precision", "recall", "F1", "accuracy before", "after"], rows)


def genres(model: GenreModel, labelled: Iterable[Example]) -> list[str | None]:
    return [result.genre for result in model.classify(example.page for example in labelled)]


if __name__ == "__main__":
    main()
