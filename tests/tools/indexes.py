"""Small indexes with a palette of two levels."""

from dataclasses import replace

from genre_rerank import Result
from tests.support import FACTS, document

TWO_LEVELS = FACTS._replace(
    palette=replace(FACTS.palette, families={"forum": ("discussion", "question")})
)


def labelled(name, text, label, **scores):
    """A document with a genre or subgenre of `TWO_LEVELS`."""
    genre = TWO_LEVELS.palette.genre_of(label)
    subgenres = () if label == genre else (label,)
    result = Result((genre,), scores or {genre: 1.0, label: 1.0}, subgenres=subgenres)
    return replace(document(name, text), result=result)


def found(index, query, preference=None, **options):
    return [hit.id for hit in index.search(query, preference, **options).hits]
