"""A preference as it is given in flags, in a URL's parameters or in a JSON body."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from genre_rerank import Preference


def _genres(help: str, metavar: str = "GENRE") -> Any:
    return Option(metavar=metavar, help=f"{help} Repeatable.")


@dataclass
class PreferenceOptions:
    prefer: Annotated[list[str] | None, _genres("Rank this genre higher.", "GENRE[=WEIGHT]")] = None
    avoid: Annotated[list[str] | None, _genres("Rank this genre lower.")] = None
    only: Annotated[list[str] | None, _genres("Keep this genre alone.")] = None
    without: Annotated[list[str] | None, _genres("Leave this genre out.")] = None
    strength: Annotated[float, Option(help="From 0 to 1.")] = Preference().strength

    def preference(self) -> Preference:
        return Preference(
            prefer=self._weights(),
            avoid=self.avoid or (),
            only=self.only or (),
            without=self.without or (),
            strength=self.strength,
        )

    def _weights(self) -> dict[str, float]:
        return Preference.weights(self.prefer or ())
