"""The default method's accuracy on the whole web, on sites and sources that it has not seen.

Needs `pip install html2text`, and takes about a quarter of an hour.
"""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from gzip import decompress
from pathlib import Path

import numpy as np
from common import WEB, examples, parser, save_held_out, table, web_examples
from html2text import html2text
from resiliparse.parse.lang import detect_fast

from genre_rerank import GenreModel, Page, Registry, Result
from genre_rerank.learning import Corpus, Evaluation, Form, Trainer, evaluate, folds_of
from genre_rerank_tools.workers.sampling import in_workers

RANDOM_SAMPLES = ("hplt-project/warc2text-runner", "rkrzr/dataset-random", "allenai/dolma")
SOURCE_FOLDS = 3
HEADER = [
    "pages",
    "accuracy",
    "strict",
    "macro-F1",
    "by family",
    "calibration",
    "by family",
    "denied",
]


def as_markdown(page: Page) -> Page:
    return Page(text=html2text(page.html, bodywidth=0), url=page.url, title=page.title)


# Tried on WCXB's pages, which are the most recent.
FORMS: dict[str, Callable[[Page], Page]] = {
    "HTML, no URL": Form("html", url=False),
    "visible text": Form("text"),
    "main text": Form("text", "main"),
    "Markdown": as_markdown,
    "a chunk": Form("text", "chunk"),
    "visible text, no URL": Form("text", url=False),
    "Markdown, no URL": lambda page: as_markdown(page).replace(url=None),
    "visible text, no URL or title": Form("text", url=False, title=False),
    "a chunk, no URL or title": Form("text", "chunk", url=False, title=False),
}


class Web:
    def __init__(self, data: Path) -> None:
        self.corpus = Corpus(web_examples(data), in_workers)
        self.trainer = Trainer(self.corpus, Registry().method("default"))
        with (data / "web" / WEB[0]).open(encoding="utf-8") as file:
            records = {row["id"]: (WEB[0], row["source"]) for row in csv.DictReader(file)}
        for name in WEB[1:]:
            rows = map(json.loads, decompress((data / "web" / name).read_bytes()).splitlines())
            records |= {row["id"]: (name, row["source"]) for row in rows}
        self.file, self.source = np.array([records[e.page.id] for e in self.corpus.examples]).T
        self.is_html = self.file == WEB[0]

    def classified(
        self, model: GenreModel, chosen: np.ndarray, form: Callable[[Page], Page] = Page.replace
    ) -> dict[int, Result]:
        rows = [row for row in np.flatnonzero(chosen) if row not in self.trainer.samples.failures]
        pages = (form(self.corpus.examples[row].load()) for row in rows)
        return dict(zip(rows, model.classify(pages), strict=True))

    def evaluation(self, results: dict[int, Result], chosen: np.ndarray) -> Evaluation:
        rows = [row for row in results if chosen[row]]
        corpus = Corpus(self.corpus.examples[row] for row in rows)
        return evaluate(corpus, [results[row] for row in rows], self.corpus.palette)


def figures(found: Evaluation) -> list[object]:
    estimates = found.accuracy, found.strict_accuracy, found.macro_f1, found.by_family.accuracy
    errors = found.calibration_error, found.by_family.calibration_error
    return [found.pages, *(e.value for e in estimates), *errors, found.real_pages_denied.value]


def by_site(web: Web, folds: int) -> dict[str, dict[int, Result]]:
    fold_of, results = folds_of(web.corpus), defaultdict(dict)
    for fold in range(folds):
        held = fold_of == fold
        model = web.trainer.model(np.flatnonzero(~held))
        results["as it is"] |= web.classified(model, held)
        for name, form in FORMS.items():
            results[name] |= web.classified(model, held & (web.source == "wcxb"), form)
    return results


def by_source(web: Web) -> dict[int, Result]:
    """The sources of HTML and of text-1 take turns, largest first, at being left out."""
    sources = [name for name, _ in Counter(web.source[web.file != WEB[2]]).most_common()]
    results = {}
    for fold in range(SOURCE_FOLDS):
        held = np.isin(web.source, sources[fold::SOURCE_FOLDS])
        held_sites = np.isin(web.corpus.sites, np.array(web.corpus.sites)[held])
        results |= web.classified(web.trainer.model(np.flatnonzero(~held_sites)), held)
    return results


def print_inputs(web: Web, title: str, results: dict[int, Result]) -> None:
    real = ~web.corpus.targets[:, web.corpus.classes.none]
    parts = {
        "HTML": web.is_html & real,
        "HTML, with the walls": web.is_html,
        "HTML, random samples": web.is_html & np.isin(web.source, RANDOM_SAMPLES) & real,
        "HTML, WCXB": (web.source == "wcxb") & real,
        "text-1": (web.file == WEB[1]) & real,
        "text-2": (web.file == WEB[2]) & real,
    }
    judged = {name: part for name, part in parts.items() if part[list(results)].any()}
    table(
        [title, *HEADER],
        ([name, *figures(web.evaluation(results, part))] for name, part in judged.items()),
    )
    walls = {
        "HTML": web.evaluation(results, web.is_html),
        "text": web.evaluation(results, ~web.is_html),
    }
    rows = (
        [name, each.none_caught.value, each.real_pages_denied.value] for name, each in walls.items()
    )
    table(["walls", "caught", "real pages denied"], rows)


def print_genres(web: Web, results: dict[int, Result]) -> None:
    html, text = (web.evaluation(results, part).genres for part in (web.is_html, ~web.is_html))
    rows = (
        [
            name,
            each.pages,
            each.precision.value,
            each.recall.value,
            each.f1.value,
            text[name].pages,
            text[name].f1.value,
        ]
        for name, each in html.items()
    )
    table(["genre", "HTML pages", "precision", "recall", "F1", "text pages", "F1"], rows)


def print_languages(web: Web, results: dict[int, Result]) -> None:
    language = np.full(len(web.corpus), "", object)
    for row in (row for row in results if web.is_html[row]):
        language[row] = detect_fast(web.corpus.examples[row].load().main_text[:3000])[0]
    commonest = [name for name, _ in Counter(filter(None, language)).most_common(8)]
    parts = {name: language == name for name in commonest}
    parts["others"] = web.is_html & ~np.isin(language, commonest)
    table(
        ["language", *HEADER], ([n, *figures(web.evaluation(results, p))] for n, p in parts.items())
    )


def print_against(name: str, pairs: Iterable[tuple[str, Result]], finest: bool) -> None:
    """What the model calls the pages of each of other people's labels."""
    given = defaultdict(Counter)
    for label, result in pairs:
        given[label][(finest and result.subgenre) or result.genre or "none"] += 1
    rows = (
        [
            label,
            counts.total(),
            ", ".join(f"{g} {n / counts.total():.0%}" for g, n in counts.most_common(3)),
        ]
        for label, counts in sorted(given.items())
    )
    table([name, "pages", "the model says"], rows)
    if not finest:
        agreed = sum(counts[label] for label, counts in given.items())
        print(f"\nagreement: {agreed / sum(counts.total() for counts in given.values()):.3f}")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--first", type=int, help="only this many of the five folds by site")
    arguments.add_argument(
        "--held-out", type=Path, help="keep the results for the ranking benchmarks"
    )
    options = arguments.parse_args()
    web = Web(options.data)
    by_form = by_site(web, options.first or 5)
    results, everything = by_form.pop("as it is"), np.ones(len(web.corpus), bool)
    print_inputs(web, "by site", results)
    rows = ([name, *figures(web.evaluation(each, everything))] for name, each in by_form.items())
    table(["WCXB as", *HEADER], rows)
    if options.first:
        return
    if options.held_out:
        save_held_out(
            options.held_out, {web.corpus.examples[r].page.id: results[r] for r in results}
        )
    print_genres(web, results)
    print_languages(web, results)
    by_url = {web.corpus.examples[row].page.url: result for row, result in results.items()}
    wcxb = [each for each in examples(options.data, "wcxb") if each.page.url in by_url]
    print_against("WCXB", ((each.genres[0], by_url[each.page.url]) for each in wcxb), finest=False)
    for name in "ki04", "7genre-text":
        pages = examples(options.data, name)
        given = GenreModel.load().classify(each.page for each in pages)
        print_against(
            name, zip((each.genres[0] for each in pages), given, strict=True), finest=True
        )
    print_inputs(web, "by source", by_source(web))


if __name__ == "__main__":
    main()
