"""The genres that a searcher prefers, with all that a program can do with them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypeVar, overload

from genre_rerank.errors import PreferenceError
from genre_rerank.inference.inferring import infer
from genre_rerank.model.result import Result
from genre_rerank.pages.page import Page
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.inferrer import Inference
from genre_rerank.search import reranking
from genre_rerank.search.classifying import Classifies, classified, palette_of
from genre_rerank.search.fields import Fields
from genre_rerank.search.formula import Formula
from genre_rerank.search.genre_terms import genre_terms
from genre_rerank.search.hits import genres_of, read_hits
from genre_rerank.search.rewriting.clauses import filter_clause
from genre_rerank.search.rewriting.requests import rewrite

Search = TypeVar("Search")


class Preference(Formula):
    """`prefer` lifts genres and `avoid` lowers them; `only` and `without` filter on the labels.

    The value itself is a `Formula`, which knows nothing of queries, requests or hits.
    """

    @classmethod
    def infer(cls, query: str, palette: Palette) -> Self:
        """The preference that a query's own words ask for; `prefer` is empty if there is none."""
        return cls().with_inference(infer(query, palette))

    @staticmethod
    def weights(terms: Iterable[str]) -> dict[str, float]:
        """Read `prefer` as it is typed: `forum`, or `forum=2`."""
        weights = {}
        for term in terms:
            genre, weight = term.rsplit("=", 1) if "=" in term else (term, "1")
            try:
                weights[genre] = float(weight)
            except ValueError:
                raise PreferenceError(f"the weight in {term!r} is not a number") from None
        return weights

    def with_query(self, query: str, palette: Palette | None = None) -> tuple[str, Self]:
        """Move a query's `genre:forum` into `only` and its `-genre:product` into `without`.

        With a palette, `music genre: rock` stays as words, since it names none of its genres.
        """
        topic, only, without = genre_terms(query, palette)
        return topic, self.replace(only=[*self.only, *only], without=[*self.without, *without])

    def with_inference(self, inference: Inference) -> Self:
        """Prefer what a query asked for, as strongly as that is sure. Named genres win."""
        if self.genres or not inference.genres:
            return self
        return self.replace(prefer=inference.genres, strength=self.strength * inference.confidence)

    @overload
    def apply(self, body: Mapping[str, Any]) -> dict[str, Any]: ...
    @overload
    def apply(self, body: Search) -> Search: ...
    def apply(self, body: Any) -> Any:
        """A copy of an Elasticsearch or OpenSearch request that follows this preference too.

        It takes a request body, or a `Search` from either client's DSL.
        """
        return rewrite(body, self)

    def filter_clause(self) -> dict[str, Any]:
        """`only` and `without` as a query for either server, to put wherever a filter goes."""
        return filter_clause(self)

    def order(
        self,
        scores: Sequence[float | None],
        genres: Sequence[Result | Page],
        classify: Classifies | bool = True,
    ) -> list[reranking.Placed]:
        """The position and new score of each hit that passes the filters, the best first.

        Give a hit's `Page` where its `Result` is not known. Pages are classified by the bundled
        model, by the model that you pass, or not at all if you pass False.
        """
        if len(scores) != len(genres):
            raise PreferenceError(f"there are {len(scores)} scores for {len(genres)} hits")
        results = classified(genres, classify if self.genres else False)
        palette = palette_of(results)
        return reranking.order(self.checked(palette) if palette else self, scores, results)

    def rerank(
        self, hits: Any, classify: Classifies | bool = True, fields: Fields | None = None
    ) -> list[Any]:
        """Filter and reorder hits from any engine; each is copied and gets its new score.

        A hit with no stored genre is classified from its `fields`, as in `order`, and together
        with the other such hits that have its URL.
        """
        read = read_hits(hits)
        genres = genres_of(read, self.field, fields or Fields())
        if self.genres and classify and read and all(each == Result() for each in genres):
            raise PreferenceError(
                f"no hit has the field {self.field!r} or any text to classify; return one of them "
                "with the hits, or pass classify=False"
            )
        placed = self.order([hit.score for hit in read], genres, classify)
        return [read[position].rescored(score) for position, score in placed]
