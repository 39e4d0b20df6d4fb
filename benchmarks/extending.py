"""What `extend` does: corrections from many sites, corrections on one site, and a new genre.

A model is trained on four fifths of the web's sites, with no recipes. The rest are its owner's.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
from common import examples, parser, seconds, table, web_examples

from genre_rerank import GenreModel, Registry
from genre_rerank.learning import Corpus, Example, Trainer, extend, folds_of
from genre_rerank_tools.workers.sampling import in_workers

DRAWS = 5
CORRECTIONS, ON_ONE_SITE, RECIPES = 60, 10, 30


def extended(model: GenreModel, pages: Iterable[Example]) -> GenreModel:
    return extend(model, pages, on_unused=lambda *_: None)


def rights(model: GenreModel, pages: Sequence[Example]) -> np.ndarray:
    results = model.classify(example.load() for example in pages)
    given = (result.subgenre or result.genre or "none" for result in results)
    accepted = ((*(each.subgenres or each.genres), *each.also) for each in pages)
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


def one_template(model: GenreModel, pages: list[Example]) -> list[object]:
    """An owner calls ten pages of one site and genre by the model's second choice for them."""
    groups, before, after = defaultdict(list), [], []
    for page in pages:
        groups[page.site, *page.genres, *page.subgenres].append(page)
    for group in (group for group in groups.values() if len(group) > ON_ONE_SITE):
        scores = Counter()
        for result in model.classify(page.load() for page in group):
            scores.update({n: p for n, p in result.scores.items() if n in model.classes.names})
        if scores:
            label = scores.most_common(2)[1][0]
            relabelled = [replace(page, genres=(label,), subgenres=(), also=()) for page in group]
            before += rights(model, relabelled[ON_ONE_SITE:]).tolist()
            corrected = extended(model, relabelled[:ON_ONE_SITE])
            after += rights(corrected, relabelled[ON_ONE_SITE:]).tolist()
    return ["pages of one template, renamed", len(before), mean(before), mean(after)]


def one_university(model: GenreModel, data: Path) -> Iterator[list[object]]:
    """WebKB's people each wrote their own page. Ten that are not called profiles are corrected."""
    people, courses = defaultdict(list), defaultdict(list)
    for page in examples(data, "webkb"):
        if page.genres[0] in ("student", "faculty", "staff", "course"):
            kind = courses if page.genres[0] == "course" else people
            kind[page.site].append(replace(page, genres=("profile",)))
    outcomes = defaultdict(list)
    for site in sorted(people, key=lambda site: -len(people[site]))[:4]:
        chosen = np.flatnonzero(~rights(model, people[site]))[:ON_ONE_SITE]
        corrected = extended(model, [people[site][page] for page in chosen])
        rest = [page for place, page in enumerate(people[site]) if place not in chosen]
        for name, some in ("people's pages", rest), ("course pages", courses[site]):
            outcomes[name] += zip(rights(model, some), rights(corrected, some), strict=True)
    for name, pairs in outcomes.items():
        yield [f"WebKB's {name}", len(pairs), *np.mean(pairs, axis=0).tolist()]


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
    data = parser(__doc__).parse_args().data
    everything = web_examples(data)
    html = [each for each in everything if each.load().has_html]
    corpus = Corpus((each for each in everything if each.subgenres != ("recipe",)), in_workers)
    large = {site for site, pages in Counter(e.site for e in html).items() if pages > ON_ONE_SITE}
    held = (folds_of(corpus) == 0) | np.isin(corpus.sites, list(large))
    model = Trainer(corpus, Registry().method("default")).model(np.flatnonzero(~held))
    owned = {corpus.examples[row].page.id for row in np.flatnonzero(held)}
    pages = [each for each in html if each.page.id in owned]
    ordinary = [each for each in pages if each.site not in large]
    many_sites(model, ordinary)
    rows = [one_template(model, pages), *one_university(model, data)]
    table(["the rest of the site", "pages", "given that genre before", "after"], rows)
    new_genre(model, ordinary, [each for each in html if each.subgenres == ("recipe",)])


if __name__ == "__main__":
    main()
