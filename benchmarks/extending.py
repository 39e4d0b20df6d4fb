"""What `extend` does: corrections from many sites, corrections on one site, and a new genre.

A model is trained on four fifths of the web's sites, with no recipes. The rest are its owner's.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

import numpy as np
from common import parser, seconds, table, web_examples

from genre_rerank import GenreModel, Registry
from genre_rerank.learning import Corpus, Example, Trainer, extend, folds_of
from genre_rerank_tools.workers.sampling import in_workers

DRAWS = 5
CORRECTIONS, ON_ONE_SITE, RECIPES = 60, 10, 30


def extended(model: GenreModel, examples: Iterable[Example]) -> GenreModel:
    return extend(model, examples, on_unused=lambda *_: None)


def rights(model: GenreModel, examples: Sequence[Example]) -> np.ndarray:
    results = model.classify(example.load() for example in examples)
    given = (result.subgenre or result.genre or "none" for result in results)
    accepted = ((*(each.subgenres or each.genres), *each.also) for each in examples)
    return np.array([name in names for name, names in zip(given, accepted, strict=True)])


def many_sites(model: GenreModel, pages: list[Example]) -> None:
    before, rows = rights(model, pages), []
    for draw in range(DRAWS):
        chosen = random.Random(draw).sample(list(np.flatnonzero(~before)), CORRECTIONS)
        corrections = [pages[page] for page in chosen]
        taken = seconds(lambda some=corrections: extended(model, some))
        after = rights(extended(model, corrections), pages)
        others = np.delete(before, chosen).mean(), np.delete(after, chosen).mean()
        rows.append([after[chosen].mean(), *others, taken])
    header = ["corrected pages right", "other pages, before", "after", "seconds"]
    table(header, [np.mean(rows, axis=0).tolist()])


def one_site(model: GenreModel, pages: list[Example]) -> None:
    """The owner labels ten of a site's pages: the misjudged first, but no more than half of them."""
    by_site, before, after = defaultdict(list), [], []
    for page in pages:
        by_site[page.site].append(page)
    for own in (own for own in by_site.values() if len(own) >= ON_ONE_SITE + 5):
        random.Random(0).shuffle(own)
        right = rights(model, own)
        wrong = np.flatnonzero(~right)
        if len(wrong) >= 2:
            chosen = [*wrong[: len(wrong) // 2], *np.flatnonzero(right)][:ON_ONE_SITE]
            corrected = extended(model, [own[page] for page in chosen])
            before.append(np.delete(right, chosen))
            after.append(np.delete(rights(corrected, own), chosen))
    figures = (float(np.concatenate(each).mean()) for each in (before, after))
    header = ["sites", "their other pages", "right before", "after"]
    table(header, [[len(before), sum(map(len, before)), *figures]])


def new_genre(model: GenreModel, pages: list[Example], recipes: list[Example]) -> None:
    rows = []
    for draw in range(DRAWS):
        drawn = random.Random(draw).sample(recipes, len(recipes))
        taught = extended(model, [Example(each.load(), "recipe") for each in drawn[:RECIPES]])
        found, mistaken = (
            [result.genre == "recipe" for result in taught.classify(e.load() for e in some)]
            for some in (drawn[RECIPES:], pages)
        )
        precision = sum(found) / (sum(found) + sum(mistaken))
        rows.append([precision, mean(found), rights(taught, pages).mean()])
    precision, recall, after = np.mean(rows, axis=0).tolist()
    header = ["precision", "recall", "other pages, before", "after"]
    table(header, [[precision, recall, rights(model, pages).mean(), after]])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--model", type=Path, help="keep the trained model in this file")
    options = arguments.parse_args()
    everything = web_examples(options.data)
    html = [each for each in everything if each.load().has_html]
    corpus = Corpus((each for each in everything if each.subgenres != ("recipe",)), in_workers)
    large = {
        site
        for site, count in zip(*np.unique([e.site for e in html], return_counts=True), strict=True)
        if count >= ON_ONE_SITE + 5
    }
    held = (folds_of(corpus) == 0) | np.isin(corpus.sites, list(large))
    if options.model and options.model.exists():
        model = GenreModel.load(options.model)
    else:
        model = Trainer(corpus, Registry().method("default")).model(np.flatnonzero(~held))
        if options.model:
            model.save(options.model)
    owned = {corpus.examples[row].page.id for row in np.flatnonzero(held)}
    pages = [each for each in html if each.page.id in owned]
    ordinary = [each for each in pages if each.site not in large]
    many_sites(model, ordinary)
    one_site(model, pages)
    new_genre(model, ordinary, [each for each in html if each.subgenres == ("recipe",)])


if __name__ == "__main__":
    main()
