"""An inferrer reads from a query's own words which genres it asks for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from genre_rerank.errors import PreferenceError
from genre_rerank.palette import Palette


@dataclass(frozen=True)
class Inference:
    topic: str
    """What to search for: the query, less any words that only named the genres."""
    genres: tuple[str, ...] = ()
    """The genres that the query asks for, best first. Most queries ask for none."""
    confidence: float = 0.0
    """From 0 to 1. It scales the strength of the preference."""
    cue: str = ""
    """The words that asked for the genres, as the query has them."""

    def __post_init__(self) -> None:
        if self.genres and not 0 < self.confidence <= 1:
            raise PreferenceError(f"confidence must be above 0 and at most 1: {self.confidence}")


class Inferrer(ABC):
    """A plugin's inferrer replaces the built-in one. It is made once, with no arguments."""

    name: ClassVar[str]

    @abstractmethod
    def infer(self, query: str, palette: Palette) -> Inference: ...
