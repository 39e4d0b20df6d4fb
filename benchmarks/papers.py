"""The three papers' tables: ten folds by page, with nothing fitted outside its fold."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import examples, parser, table, train_quietly, watched

from genre_rerank import Method, Registry
from genre_rerank.learning import Corpus, Evaluation, cross_validate, evaluate

method = Registry().method
DEFAULT = ("default", "", method("default"))
NGRAM_COUNTS = method("ngrams").setting("dominant-ngrams", binary=False)
WORD_COUNTS = method("words").setting("frequent-words", binary=False)


def folded(corpus: Corpus, tried: Method, **options) -> Evaluation:
    return evaluate(corpus, cross_validate(corpus, tried, folds=10, split="page", **options))


def compare(title: str, corpus: Corpus, rows: list[tuple[str, str, Method]]) -> None:
    def measured() -> Iterator[list[object]]:
        for name, published, tried in [*rows, DEFAULT]:
            found = folded(corpus, tried)
            yield [name, published, f"{found.accuracy.value:.1%}", found.macro_f1.value]

    table([title, "published", "measured", "macro-F1"], measured())


def ki04(data: Path) -> None:
    rows = [
        ("ngrams-tags", "84.1%", method("ngrams-tags")),
        ("ngrams", "82.8%", method("ngrams")),
        ("words", "82.0%", method("words")),
        ("ngrams, by frequency", "79.6%", NGRAM_COUNTS),
        ("words, by frequency", "81.8%", WORD_COUNTS),
        ("patterns", "28.25%", method("patterns")),
    ]
    compare("KI-04", Corpus(examples(data, "ki04")), rows)


def seven_genre(data: Path) -> None:
    rows = [
        ("ngrams", "96.2%", method("ngrams")),
        ("words", "95.5%", method("words")),
        ("ngrams, by frequency", "92.5%", NGRAM_COUNTS),
        ("words, by frequency", "95.1%", WORD_COUNTS),
    ]
    compare("7genre", Corpus(examples(data, "7genre-text")), rows)


def genetic_rows(published: list[str], min_df: int) -> list[tuple[str, str, Method]]:
    methods = map(method, ["genetic", "genetic-basic", "naive-bayes", "knn"])
    pairs = zip(methods, published, strict=True)
    return [(m.name, figure, m.setting(m.learner, min_df=min_df)) for m, figure in pairs]


def course(data: Path) -> None:
    rows = genetic_rows(["97%", "92%", "85%", "89%"], min_df=41)
    compare("WebKB course", Corpus(examples(data, "webkb-course")), rows)


def student(data: Path) -> None:
    corpus = Corpus(e for e in examples(data, "webkb") if e.genres[0] in ("student", "other"))
    compare("WebKB student", corpus, genetic_rows(["90%", "82%", "48%", "86%"], min_df=90))


def cross_corpus(data: Path) -> None:
    corpora = {name: Corpus(examples(data, name)) for name in ("ki04", "7genre-text")}
    for source, target, published in (
        ("ki04", "7genre-text", "95.2%"),
        ("7genre-text", "ki04", "82.4%"),
    ):
        model, corpus = train_quietly(corpora[source].examples, "ngrams"), corpora[target]
        confusion = evaluate(corpus, model.classify(e.page for e in corpus.examples)).confusion
        header = [f"{target} by a model of {source}", *next(iter(confusion.values()))]
        table(header, ([label, *row.values()] for label, row in confusion.items()))
        accuracy = folded(corpus, method("ngrams"), vocabulary=model).accuracy.value
        print(f"\n{target} with the n-grams of {source}: {accuracy:.1%} (published: {published})")


def multilabel(data: Path) -> None:
    corpus = Corpus(examples(data, "core-multilabel"))
    found = ((name, folded(corpus, method(name))) for name in ("ngrams", "default"))
    rows = ([name, f.micro_f1.value, f.macro_f1.value, f.accuracy.value] for name, f in found)
    table(["core-multilabel", "micro-F1", "macro-F1", "all labels right"], rows)


def training_time(data: Path) -> None:
    def rows() -> Iterator[list[object]]:
        jobs = [("ki04", name) for name in ("ngrams-tags", "patterns", "genetic", "default")]
        for corpus, name in [*jobs, ("webkb", "default")]:
            with TemporaryDirectory() as scratch:
                labels, out = data / corpus / "labels.csv", Path(scratch, "model")
                taken, memory, _ = watched("train", labels, "--method", name, "--out", out)
            yield [f"{name} on {corpus}", f"{taken:.0f}", f"{memory:.0f}"]

    table(["`train`", "seconds", "MB"], rows())


if __name__ == "__main__":
    parts = [ki04, seven_genre, course, student, cross_corpus, multilabel, training_time]
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=[part.__name__ for part in parts])
    options = arguments.parse_args()
    for part in parts:
        if not options.only or part.__name__ in options.only:
            part(options.data)
