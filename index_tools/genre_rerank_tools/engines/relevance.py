"""The topical ranking of the indexes that we write: a weighted sum of BM25 over three fields."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from genre_rerank_tools.engines.analysis import NO_STEMMING, Analyzer
from genre_rerank_tools.engines.topics import Topic

# Words are rare in titles, so BM25 makes much of them there. Both are tuned on judged topics.
TITLE_WEIGHT = 0.2
EXACT_TITLE_WEIGHT = 0.1  # unstemmed, it tells "marketing" from "market"


class TermField(NamedTuple):
    name: str
    part: Literal["title", "text"]
    analyzer: Analyzer
    weight: float

    def phrase(self, text: str) -> "Phrase":
        return Phrase(self, tuple(self.analyzer.terms(text)))

    def words(self, text: str) -> "list[Phrase]":
        return [Phrase(self, (term,)) for term in self.analyzer.terms(text)]


@cache
def term_fields(analyzer: str) -> tuple[TermField, ...]:
    """The text's field comes first."""
    stemming = Analyzer(analyzer)
    return (
        TermField("text", "text", stemming, 1.0),
        TermField("title", "title", stemming, TITLE_WEIGHT),
        TermField("exact_title", "title", Analyzer(NO_STEMMING), EXACT_TITLE_WEIGHT),
    )


class Phrase(NamedTuple):
    """One term, or several in a row, in one field."""

    field: TermField
    terms: tuple[str, ...]


class Clauses(NamedTuple):
    """A topic in the terms of an index, for its engine to turn into a query."""

    optional: list[Phrase]
    required: list[list[Phrase]]
    """A page needs one of each list: the same phrase in any of the fields."""
    excluded: list[Phrase]

    @classmethod
    def of(cls, topic: Topic, fields: tuple[TermField, ...]) -> "Clauses":
        def in_each_field(texts: Iterable[str]) -> list[Phrase]:
            phrases = (field.phrase(text) for text in texts for field in fields)
            return [phrase for phrase in phrases if phrase.terms]

        words = [word for field in fields for word in field.words(topic.words)]
        required = [in_each_field([phrase]) for phrase in topic.required]
        return cls(
            optional=list(dict.fromkeys(words + in_each_field(topic.phrases))),
            required=[phrases for phrases in required if phrases],
            excluded=in_each_field(topic.excluded),
        )

    def sought_in(self, field: TermField) -> set[tuple[str, ...]]:
        wanted = self.optional + [phrase for phrases in self.required for phrase in phrases]
        return {phrase.terms for phrase in wanted if phrase.field == field}
