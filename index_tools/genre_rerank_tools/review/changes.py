"""What would change if one model took the place of another."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from genre_rerank import GenreModel, Result
from genre_rerank_tools.sources.entry import Entry


class Models(NamedTuple):
    old: GenreModel
    new: GenreModel

    @classmethod
    def load(cls, old: Path | None, new: Path | None) -> "Models":
        return cls(GenreModel.load(old), GenreModel.load(new))

    @property
    def id(self) -> tuple[str, str]:
        """Lets the workers notice a model file that changes during the run."""
        return self.old.id, self.new.id


class Example(NamedTuple):
    id: str
    url: str
    title: str


class Judged(NamedTuple):
    page: Example
    old: Result
    new: Result


def judge_with_both(models: Models, entries: list[Entry]) -> list[Judged]:
    """A worker's task. Each page is parsed once, for both models."""
    pages = [entry.load() for entry in entries]
    examples = [Example(page.id, page.url, page.title) for page in pages]
    return list(map(Judged, examples, models.old.classify(pages), models.new.classify(pages)))


@dataclass
class Move:
    """The pages that go from one label to another. None stands for no label."""

    old: str | None
    new: str | None
    pages: int = 0
    examples: list[Example] = field(default_factory=list)


class Moves:
    def __init__(self, examples: int) -> None:
        self._examples = examples
        self._moves: dict[tuple[str | None, str | None], Move] = {}

    def add(self, page: Example, old: tuple[str, ...], new: tuple[str, ...]) -> None:
        labels = _label(old), _label(new)
        move = self._moves.setdefault(labels, Move(*labels))
        move.pages += 1
        if len(move.examples) < self._examples:
            move.examples.append(page)

    @property
    def pages(self) -> int:
        return sum(move.pages for move in self._moves.values())

    def commonest_first(self) -> list[Move]:
        return sorted(self._moves.values(), key=lambda move: -move.pages)


class Changes:
    def __init__(self, examples: int) -> None:
        self.pages = 0
        self.genres = Moves(examples)
        self.subgenres = Moves(examples)
        """Among the pages whose genre stays."""

    def add(self, judged: Judged) -> None:
        page, old, new = judged
        self.pages += 1
        if set(old.genres) != set(new.genres):
            self.genres.add(page, old.genres, new.genres)
        elif set(old.subgenres) != set(new.subgenres):
            self.subgenres.add(page, old.subgenres or old.genres, new.subgenres or new.genres)


def _label(names: tuple[str, ...]) -> str | None:
    return "|".join(sorted(names)) or None
