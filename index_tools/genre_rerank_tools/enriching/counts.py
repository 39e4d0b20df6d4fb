"""How many documents of an index are in each state."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from genre_rerank_tools.enriching.pinning import result_in


@dataclass
class Status:
    documents: int = 0
    unscored: int = 0
    failed: int = 0
    out_of_date: int = 0
    """Scored by another model than `model`, or from content that has since changed."""
    no_genre: int = 0
    """Judged to have none, such as an error page. That is no fault."""
    model: str | None = None
    """The id of the model that the index should be scored by."""
    genres: Counter[str] = field(default_factory=Counter)
    subgenres: Counter[str] = field(default_factory=Counter)
    models: Counter[str] = field(default_factory=Counter)

    @property
    def behind(self) -> int:
        """How many documents lack a current result."""
        return self.unscored + self.failed + self.out_of_date

    def add(self, stored: dict[str, Any]) -> None:
        """Count a document by its genre field. Whether it is out of date cannot be told from it."""
        self.documents += 1
        if not (model := stored.get("model")):
            self.unscored += 1
            return
        self.models[model] += 1
        result = result_in(stored)
        if result.failed:
            self.failed += 1
        elif not result.genres:
            self.no_genre += 1
        self.genres.update(result.genres)
        self.subgenres.update(result.subgenres)
