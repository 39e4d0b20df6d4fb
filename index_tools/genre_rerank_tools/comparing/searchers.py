"""The two ways to run a query: our own search, or the user's request body."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from genre_rerank import Preference
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.engines.server.index import ServerIndex
from genre_rerank_tools.engines.server.scrolling import search
from genre_rerank_tools.errors import EngineError, SourceError
from genre_rerank_tools.sources.tables import read_text

_PLACEHOLDER = re.compile(r"\{\{\s*query\s*\}\}")


class Found(NamedTuple):
    id: str
    url: str | None


Searcher: TypeAlias = Callable[[str, Preference, int], list[Found]]
"""Gives that many hits for a query's words under a preference."""


def own_searcher(index: Index) -> Searcher:
    def find(words: str, preference: Preference, size: int) -> list[Found]:
        return [Found(hit.id, hit.url) for hit in index.search(words, preference, size=size).hits]

    return find


def template_searcher(index: Index, file: Path) -> Searcher:
    """The file holds a request body in JSON, with `{{query}}` in a string where the words go."""
    if not isinstance(index, ServerIndex):
        raise EngineError("a template is a request to a server; give the index's URL as --index")
    template = _read_template(file)
    fields = index.fields_in(index.mappings())

    def found(hit: Json) -> Found:
        page = fields.page(hit.get("_source", {})).replace(id=hit["_id"])
        return Found(page.id, page.url)

    def find(words: str, preference: Preference, size: int) -> list[Found]:
        escaped = json.dumps(words)[1:-1]
        body = json.loads(_PLACEHOLDER.sub(lambda _: escaped, template))
        body |= {"size": size, "from": 0, "_source": list(fields.paths("url")) or False}
        # Replicas order tied hits differently, so every run asks the same ones.
        reply = search(index.connection, index.index, preference.apply(body), preference="compare")
        return [found(hit) for hit in reply["hits"]["hits"]]

    return find


def _read_template(file: Path) -> str:
    with file.open("rb") as stream:
        template = read_text(stream, str(file))
    try:
        body = json.loads(template)
    except (ValueError, RecursionError) as error:
        raise SourceError(f"{file} is not valid JSON: {error}") from None
    if not (isinstance(body, dict) and _PLACEHOLDER.search(template)):
        raise SourceError(f'{file} must be a request body with "{{{{query}}}}" where the words go')
    return template
