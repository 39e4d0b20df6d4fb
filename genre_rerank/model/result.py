"""What a model says of one page."""

from dataclasses import dataclass, field

from genre_rerank.errors import NoGenre, describe


@dataclass(frozen=True)
class Result:
    genres: tuple[str, ...] = ()
    """All the genres that apply, likeliest first: several only in a multi-label model."""
    scores: dict[str, float] = field(default_factory=dict)
    """The probability of each genre and subgenre; empty if the page got none."""
    error: str | None = None
    """Why the page got no genre."""
    failed: bool = False
    """True if that was a fault, in the page or in a plugin, and not the model's judgement."""
    subgenres: tuple[str, ...] = ()
    """The likeliest member of each of the `genres` that is a family."""

    @property
    def genre(self) -> str | None:
        return self.genres[0] if self.genres else None

    @property
    def subgenre(self) -> str | None:
        return self.subgenres[0] if self.subgenres else None

    @property
    def labels(self) -> tuple[str, ...]:
        """The page's names at both levels: what `only` and `without` test."""
        return self.genres + self.subgenres

    @classmethod
    def of_error(cls, error: BaseException) -> "Result":
        return cls(error=describe(error), failed=not isinstance(error, NoGenre))
