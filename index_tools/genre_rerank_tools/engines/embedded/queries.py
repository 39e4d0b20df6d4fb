"""A topic, and filters on genres, as tantivy queries."""

from collections.abc import Iterable, Sequence

import tantivy
from tantivy import FieldType, Occur, Query

from genre_rerank_tools.engines.embedded.layout import Layout
from genre_rerank_tools.engines.relevance import Clauses, Phrase


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def filtered(query: Query, musts: Sequence[Query] = (), must_nots: Sequence[Query] = ()) -> Query:
    """With the scores of `query`."""
    clauses = [(Occur.Must, Query.const_score_query(each, 0.0)) for each in musts]
    clauses += [(Occur.MustNot, each) for each in must_nots]
    return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query


class Queries:
    def __init__(self, schema: tantivy.Schema, layout: Layout) -> None:
        self._schema, self._layout = schema, layout

    def topical(self, clauses: Clauses, matches_all: bool) -> Query:
        if matches_all:
            # Beside a filter, tantivy drops a bare `all_query` as redundant, and its score with it.
            query = Query.const_score_query(Query.all_query(), 1.0)
        else:
            optional = [(Occur.Should, self._phrase(phrase)) for phrase in clauses.optional]
            required = [(Occur.Must, any_of(map(self._phrase, each))) for each in clauses.required]
            query = Query.boolean_query(optional + required)
        return filtered(query, must_nots=[self._phrase(phrase) for phrase in clauses.excluded])

    def labelled(self, genres: Iterable[str]) -> Query:
        """Pages with any of these genres or subgenres."""
        numbers = (self._layout.numbers[genre] for genre in genres)
        return any_of(Query.term_query(self._schema, "label", n, "basic") for n in numbers)

    def score_between(self, genre: str, low: float, high: float) -> Query:
        column = self._layout.column(genre)
        return Query.range_query(self._schema, column, FieldType.Float, low, high)

    def _phrase(self, phrase: Phrase) -> Query:
        field, terms = phrase
        if len(terms) == 1:
            query = Query.term_query(self._schema, field.name, terms[0], "freq")
        else:
            query = Query.phrase_query(self._schema, field.name, [*terms])
        return Query.boost_query(query, field.weight)
