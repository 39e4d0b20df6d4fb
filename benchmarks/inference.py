"""How often the preference inferred from a real query is one that it asks for, and how fast."""

import csv
import zlib
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from timeit import repeat
from typing import NamedTuple

import numpy as np
from common import parser, table
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from genre_rerank import GenreModel, Palette, Preference

NO_GENRE = ""


class Query(NamedTuple):
    text: str
    wants: list[str]
    is_random: bool


def halves(data: Path) -> tuple[list[Query], list[Query]]:
    with (data / "queries/intents.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    split: tuple[list[Query], list[Query]] = ([], [])
    for row in rows:
        wants = row["wants"].split("|") if row["wants"] else []
        half = zlib.crc32(row["query"].encode()) % 2
        split[half].append(Query(row["query"], wants, row["sample"] == "random"))
    return split


def figures(queries: Sequence[Query], guesses: Sequence[str]) -> tuple[float, float, float]:
    """Precision, recall, and the share touched of the random queries that ask for nothing."""
    pairs = list(zip(queries, guesses, strict=True))
    right = sum(guess in query.wants for query, guess in pairs)
    touched = [bool(guess) for query, guess in pairs if query.is_random and not query.wants]
    asking = sum(bool(query.wants) for query in queries)
    return right / max(1, sum(map(bool, guesses))), right / asking, float(np.mean(touched))


def inferred(queries: Sequence[Query], palette: Palette) -> list[str]:
    """Where several genres are preferred, only the first counts."""
    preferences = (Preference.infer(query.text, palette) for query in queries)
    return [next(iter(preference.prefer), NO_GENRE) for preference in preferences]


def features(text: str) -> list[str]:
    words = ["^", *text.lower().split(), "$"]
    return [*words, *map(" ".join, pairwise(words))]


def regressed(training: Sequence[Query], queries: Sequence[Query]) -> list[str]:
    """The baseline. Its penalty and threshold are those with the best F1 on `queries` itself."""
    texts, labels = zip(*((q.text, [*q.wants, NO_GENRE][0]) for q in training), strict=True)
    candidates = []
    for penalty in 1, 10, 100, 1000:
        learner = LogisticRegression(C=penalty, max_iter=1000)
        model = make_pipeline(CountVectorizer(analyzer=features), learner).fit(texts, labels)
        chances = model.predict_proba([query.text for query in queries])[:, 1:]  # less NO_GENRE
        likeliest = model.classes_[1:][chances.argmax(axis=1)]
        for threshold in np.linspace(0.1, 0.9, 17):
            sure = chances.max(axis=1) >= threshold
            candidates.append(np.where(sure, likeliest, NO_GENRE).tolist())

    def f1(guesses: list[str]) -> float:
        precision, recall, _ = figures(queries, guesses)
        return 2 * precision * recall / (precision + recall or 1)

    return max(candidates, key=f1)


def microseconds(query: Query, palette: Palette) -> float:
    return min(repeat(partial(Preference.infer, query.text, palette), number=1, repeat=5)) * 1e6


def main() -> None:
    first, second = halves(parser(__doc__).parse_args().data)
    palette = GenreModel.load().palette
    table(
        ["Method", "Queries", "Precision", "Recall", "Touched"],
        [
            ("Cues", "first half", *figures(first, inferred(first, palette))),
            ("Cues", "second half", *figures(second, inferred(second, palette))),
            ("Logistic regression", "second half", *figures(second, regressed(first, second))),
        ],
    )
    times = [microseconds(query, palette) for query in first + second]
    table(["Microseconds, median", "Slowest query"], [(round(median(times)), round(max(times)))])


if __name__ == "__main__":
    main()
