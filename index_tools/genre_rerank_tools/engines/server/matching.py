"""The two ways to match a topic on a server, each with its own way to get snippets."""

from abc import ABC, abstractmethod

from genre_rerank import Fields
from genre_rerank_tools.engines.documents import SNIPPET_LENGTH, Snippet
from genre_rerank_tools.engines.relevance import (
    EXACT_TITLE_WEIGHT,
    TITLE_WEIGHT,
    Clauses,
    term_fields,
)
from genre_rerank_tools.engines.server import queries
from genre_rerank_tools.engines.server.connection import Connection, Json, ServerError
from genre_rerank_tools.engines.server.mappings import definition, nested_parent
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.engines.snippets import SEARCHED_LENGTH, Highlighter
from genre_rerank_tools.engines.topics import Topic

_MARK = "\ue000"  # for private use, so that a page's own markup is never taken for a highlight
_WEIGHTS = {"title": TITLE_WEIGHT + EXACT_TITLE_WEIGHT, "text": 1.0}


class Matching(ABC):
    query: Json
    source: list[str]
    """The stored fields that snippets need."""
    options: Json
    """Whatever else they need in the request."""

    @abstractmethod
    def snippet(self, hit: Json) -> Snippet: ...


class ByOurTerms(Matching):
    def __init__(
        self, topic: Topic, analyzer: str, searchable: dict[str, list[queries.TextField]]
    ) -> None:
        fields = term_fields(analyzer)
        clauses = Clauses.of(topic, fields)
        over_text = queries.over_text(topic, searchable["title"] + searchable["text"])
        self.query = queries.over_either(queries.over_terms(topic, clauses), over_text)
        self.source, self.options = ["text"], {}
        self._highlighter = Highlighter(clauses, fields[0])

    def snippet(self, hit: Json) -> Snippet:
        text = hit["_source"].get("text")
        return self._highlighter.snippet(text if isinstance(text, str) else "")


class ByServersAnalyzer(Matching):
    def __init__(
        self, topic: Topic, fields: dict[str, list[queries.TextField]], limit: Json
    ) -> None:
        highlight = {
            "fields": {field.path: {} for field in fields["text"]},
            "number_of_fragments": 1,
            "fragment_size": SNIPPET_LENGTH,
            "no_match_size": SNIPPET_LENGTH,
            "pre_tags": [_MARK],
            "post_tags": [_MARK],
        }
        self.query = queries.over_text(topic, fields["title"] + fields["text"])
        self.source, self.options = [], {"highlight": highlight | limit}

    def snippet(self, hit: Json) -> Snippet:
        [fragment, *_] = next(iter(hit.get("highlight", {}).values()), [""])
        return Snippet.of(fragment[: 2 * SNIPPET_LENGTH].split(_MARK))


def text_fields(mappings: dict[str, Json], fields: Fields) -> dict[str, list[queries.TextField]]:
    """The fields for the title, and those for the text, that some index can search."""
    found = {}
    for part, weight in _WEIGHTS.items():
        searchable = (
            queries.TextField(path, weight, nested_parent(mapping, path))
            for path in fields.paths(part)
            for mapping in mappings.values()
            if _is_searchable(definition(mapping, path))
        )
        found[part] = list(dict.fromkeys(searchable))
    return found


def _is_searchable(field: Json) -> bool:
    return "text" in field.get("type", "") and field.get("index", True)


def highlight_limit(connection: Connection, index: str) -> Json:
    """Without it, one very long page fails the search. Each server has its own spelling."""
    limit = {"max_analyzed_offset": SEARCHED_LENGTH}
    try:
        search(connection, index, {"size": 0, "highlight": limit})
    except ServerError as error:
        if error.status != 400:
            raise
        return {"max_analyzer_offset": SEARCHED_LENGTH}
    return limit
