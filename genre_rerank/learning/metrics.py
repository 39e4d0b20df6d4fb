"""How well results agree with labels. No genre is right for the label `none`, and else an error."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from genre_rerank.arrays import Mask
from genre_rerank.learning.bootstrap import Bootstrap, Estimate
from genre_rerank.learning.corpus import Corpus
from genre_rerank.learning.figures import Figures, figures_of
from genre_rerank.learning.grading import NO_GENRE, Grade, Grader
from genre_rerank.learning.sites import site_numbers
from genre_rerank.model.result import Result
from genre_rerank.palette import Palette

MISTAKES_KEPT = 25


@dataclass(frozen=True)
class Mistake:
    id: str
    row: int
    """The page's place in the corpus."""
    labels: tuple[str, ...]
    genres: tuple[str, ...]
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Evaluation(Figures):
    """The figures at the finest level that the labels and the model share."""

    pages: int
    """How many have labels that the model knows."""
    no_genre: int
    by_family: Figures
    families: Mapping[str, tuple[str, ...]]
    none_caught: Estimate | None
    """Of the pages labelled `none`, the share that got no genre."""
    real_pages_denied: Estimate | None
    """Of the other pages, the share that got no genre."""
    mistakes: Sequence[Mistake]
    """The most confident errors."""


def evaluate(
    corpus: Corpus, results: Sequence[Result], palette: Palette | None = None
) -> Evaluation:
    """`palette` is the model's. Without it, its families are read from the results and labels."""
    grader = Grader(corpus, results, palette)
    finest = grader.finest()
    known = {
        row: grade
        for row, grade in enumerate(finest.grades)
        if set(grade.labels).issubset(finest.names)
    }
    rows = list(known)
    bootstrap = Bootstrap(site_numbers([corpus.sites[row] for row in rows])) if rows else None
    denied = np.array([grade.is_denied for grade in known.values()], bool)
    labelled_none = np.array([NO_GENRE in grade.labels for grade in known.values()], bool)

    def share_denied(among: Mask) -> Estimate | None:
        return bootstrap.share(denied, among) if bootstrap and among.any() else None

    return Evaluation(
        **vars(figures_of(finest, rows, bootstrap)),
        pages=len(rows),
        no_genre=sum(not result.genres for result in results),
        by_family=figures_of(grader.by_family(), rows, bootstrap),
        families=grader.palette.families,
        none_caught=share_denied(labelled_none),
        real_pages_denied=share_denied(~labelled_none),
        mistakes=_mistakes(corpus, known),
    )


def _mistakes(corpus: Corpus, grades: dict[int, Grade]) -> list[Mistake]:
    mistakes = [
        Mistake(corpus.examples[row].page.id, row, grade.labels, grade.given, grade.confidence)
        for row, grade in grades.items()
        if not (grade.is_right or grade.is_denied)
    ]
    return sorted(mistakes, key=lambda mistake: -mistake.confidence)[:MISTAKES_KEPT]
