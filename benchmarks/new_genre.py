"""Adds `recipe` to the seven genres from 30 pages, and tests it on the other 90 among others.

The model is trained on four fifths of the sites, and the ordinary pages are the other fifth, in
turn. Ordinary pages that declare a schema.org Recipe are recipes under another label; they are left
out of the first row, and count as the errors that their labels make them in the second.
"""

import random
import zlib

import numpy as np
from common import MODERN, examples, parser, table

from genre_rerank import Page
from genre_rerank.learning import extend, train

FOLDS = 5


def declares_recipe(page: Page) -> bool:
    return '"recipeIngredient"' in page.html or "schema.org/Recipe" in page.html


def main() -> None:
    data = parser(__doc__).parse_args().data
    ordinary, recipes = examples(data, *MODERN), examples(data, "recipes")
    random.Random(0).shuffle(recipes)
    taught, unseen = recipes[:30], [example.page for example in recipes[30:]]
    found, outcomes = [], []
    for fold in range(FOLDS):
        held = [zlib.crc32(e.site.encode()) % FOLDS == fold for e in ordinary]
        lessons, tests = (
            [e for e, h in zip(ordinary, held, strict=True) if h == x] for x in (0, 1)
        )
        base = train(lessons, on_unused=lambda *_: None)
        model, pages = extend(base, taught), [example.page for example in tests]
        found.append(sum(result.genre == "recipe" for result in model.classify(unseen)))
        for e, before, after in zip(
            tests, base.classify(pages), model.classify(pages), strict=True
        ):
            rights = before.genres == e.genres, after.genres == e.genres
            outcomes.append([*rights, after.genre == "recipe", declares_recipe(e.page.replace())])
            if after.genre == "recipe" and not outcomes[-1][-1]:
                print("taken for a recipe:", e.page.id)
    everything, hits, rows = np.array(outcomes), np.mean(found), []
    for name, part in ("without", everything[~everything[:, 3]]), ("with", everything):
        wrong = part[:, 2].sum()
        figures = hits / (hits + wrong), hits / len(unseen), 2 * hits / (hits + wrong + len(unseen))
        rows.append(
            [f"{len(part):,}, {name} declared recipes", *figures, *part[:, :2].mean(axis=0)]
        )
    table(["ordinary pages", "precision", "recall", "F1", "accuracy before", "after"], rows)


if __name__ == "__main__":
    main()
