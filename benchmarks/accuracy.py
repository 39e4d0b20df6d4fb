"""The default method's accuracy on sites that it has not seen."""

import re
from collections.abc import Iterator
from itertools import compress
from statistics import mean

from common import MODERN, examples, parser, table, train_quietly

from genre_rerank import Page, Registry
from genre_rerank.learning import Corpus, cross_validate, evaluate

ENGLISH = re.compile(r"\b(?:the|and|of|to|with|for|you|your|that|this)\b")
METHOD = Registry().method("default")


def is_english(page: Page) -> bool:
    text = page.replace().text.lower()
    return len(ENGLISH.findall(text)) > len(text) / 700


def by_input(corpus: Corpus) -> Iterator[list[object]]:
    inputs = {
        "HTML": {},
        "URL, title, text": {"text_only": True},
        "HTML, no URL": {"hide_url": True},
    }
    for name, options in inputs.items():
        runs = [
            evaluate(corpus, cross_validate(corpus, METHOD, seed=s, **options)) for s in range(3)
        ]
        figures = [
            (r.accuracy.value, r.macro_f1.value, r.calibration_error, r.no_genre) for r in runs
        ]
        yield [name, *map(mean, zip(*figures, strict=True))]


def by_source(data) -> Iterator[list[object]]:
    for source in MODERN[1:]:
        rest = examples(data, *(name for name in MODERN if name != source))
        model, corpus = train_quietly(rest), Corpus(examples(data, source))
        found = evaluate(corpus, model.classify(example.page for example in corpus.examples))
        recalls = ", ".join(f"{g} {each.recall.value:.2f}" for g, each in found.genres.items())
        yield [source, found.pages, found.accuracy.value, recalls]


def main() -> None:
    data = parser(__doc__).parse_args().data
    header = ["wcxb, 3 seeds", "accuracy", "macro-F1", "calibration error", "no genre"]
    table(header, by_input(Corpus(examples(data, "wcxb"))))

    corpus = Corpus(examples(data, *MODERN))
    results = cross_validate(corpus, METHOD)
    foreign = [not is_english(example.page) for example in corpus.examples]
    parts = {"all four sets": [True] * len(corpus), "not in English": foreign}
    for name, chosen in parts.items():
        found = evaluate(Corpus(compress(corpus.examples, chosen)), list(compress(results, chosen)))
        rows = [
            [g, f.pages, f.precision.value, f.recall.value, f.f1.value]
            for g, f in found.genres.items()
        ]
        whole = [f"accuracy {found.accuracy.value:.3f}", found.pages, "", "", found.macro_f1.value]
        table([name, "pages", "precision", "recall", "F1"], [*rows, whole])

    table(["source left out", "pages", "accuracy", "recall"], by_source(data))


if __name__ == "__main__":
    main()
