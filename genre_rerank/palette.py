"""A palette is the set of genres that a model, and so an index, knows."""

from dataclasses import dataclass
from difflib import get_close_matches

from genre_rerank.errors import PreferenceError

# What the usual genres mean, and the other words that people try for them.
_GLOSSARY = {
    "article": ("News, a blog post, a guide or a review", "blog news post guide review story"),
    "collection": ("A shop's category page", "category catalog catalogue"),
    "documentation": ("Reference, a tutorial or a wiki page", "wiki docs doc manual reference"),
    "forum": ("A discussion thread, or a question and its answers", "thread discussion qa q&a"),
    "listing": ("An index of other content", "index list directory archive"),
    "product": ("One item for sale", "shop shops store item shopping"),
    "service": ("A marketing or landing page", "landing marketing company"),
}


@dataclass(frozen=True)
class Palette:
    genres: tuple[str, ...]
    multilabel: bool = False

    def resolve(self, name: str) -> str:
        """The palette's own spelling of a genre. Only letter case may differ."""
        spellings = {genre.casefold(): genre for genre in self.genres}
        wanted = name.strip().casefold()
        if wanted in spellings:
            return spellings[wanted]
        meant = [genre for genre, (_, words) in _GLOSSARY.items() if wanted in words.split()]
        meant = [g for g in meant if g in spellings] or get_close_matches(wanted, spellings, n=1)
        hint = f"; did you mean {spellings[meant[0]]!r}?" if meant else "."
        raise PreferenceError(f"unknown genre {name!r}{hint} The genres are: {self}")

    def description(self, genre: str) -> str:
        """What a genre means, if it is one of the usual ones."""
        return _GLOSSARY[genre][0] if genre in _GLOSSARY else ""

    def __str__(self) -> str:
        return ", ".join(self.genres)
