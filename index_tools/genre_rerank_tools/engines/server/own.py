"""An index of our own: one that `write` filled, and whose documents it may replace.

Its documents carry their terms ready-made, from the same analyzer as the embedded engine's. So a
query finds the same pages on every engine, whichever analysis modules a server has.
"""

import hashlib

from genre_rerank import META_KEY, Content, to_stored
from genre_rerank_tools.engines.analysis import Analyzer
from genre_rerank_tools.engines.documents import Document
from genre_rerank_tools.engines.relevance import term_fields
from genre_rerank_tools.engines.server.connection import Json
from genre_rerank_tools.engines.server.mappings import definition
from genre_rerank_tools.errors import EngineError
from genre_rerank_tools.workers.classifier import ModelFacts

FORMAT = 2
TERMS = "search_terms"
HAS_TERMS = {"exists": {"field": f"{TERMS}.analyzer"}}
_MARK = f"{META_KEY}_pages"  # in the mapping's `_meta`; in format 1 its value was just 1
_MAX_ID_BYTES = 512


def is_ours(mappings: dict[str, Json]) -> bool:
    return all(_MARK in mapping.get("_meta", {}) for mapping in mappings.values())


def analyzer_in(mappings: dict[str, Json]) -> str | None:
    """The one that made the documents' terms. None if their text is left to the server's."""
    analyzers = {_about(mapping).get("analyzer") for mapping in mappings.values()}
    return analyzers.pop() if len(analyzers) == 1 else None


def key_of(page_id: str) -> str:
    name = page_id.encode()
    return page_id if len(name) <= _MAX_ID_BYTES else hashlib.sha256(name).hexdigest()


def id_of(hit: Json, mappings: dict[str, Json]) -> str:
    """The page's own id, of which the server's may be only the hash."""
    page_id: str = hit["_source"].get("id", hit["_id"]) if is_ours(mappings) else hit["_id"]
    return page_id


def source_of(page: Document, genre_field: str, model: ModelFacts, analyzer: str | None) -> Json:
    inputs = Content(page.url, page.title, page.text).digest
    return {
        "id": page.id,
        "url": page.url,
        "title": page.title,
        "text": page.text,
        "source_file": page.source_file,
        genre_field: to_stored(page.result, model.palette, model.id, inputs),
        **({TERMS: _terms_of(page, analyzer)} if analyzer else {}),
    }


def mapping_for(current: Json, analyzer: str, servers_analyzer: str) -> Json:
    """What makes an empty index ours. Any field that its maker mapped keeps its analyzer."""
    text = {"type": "text", "analyzer": servers_analyzer, "index_options": "offsets"}
    keyword = {"type": "keyword", "ignore_above": 2048}
    properties: Json = {"id": keyword, "url": keyword, "title": text, "text": text}
    about: Json = {"format": FORMAT}
    if Analyzer.exists(analyzer) and not definition(current, "text"):
        ready_made = {"type": "text", "analyzer": "whitespace"}
        terms = {field.name: ready_made for field in term_fields(analyzer)}
        properties[TERMS] = {"properties": terms | {"analyzer": keyword}}
        about["analyzer"] = analyzer
    missing = {name: kind for name, kind in properties.items() if not definition(current, name)}
    return {"_meta": current.get("_meta", {}) | {_MARK: about}, "properties": missing}


def _terms_of(page: Document, analyzer: str) -> Json:
    terms = {"analyzer": analyzer}
    for field in term_fields(analyzer):
        terms[field.name] = " ".join(field.analyzer.terms(getattr(page, field.part)))
    return terms


def _about(mapping: Json) -> Json:
    about = mapping.get("_meta", {}).get(_MARK)
    if not isinstance(about, dict):
        return {}
    if about["format"] > FORMAT:
        raise EngineError(
            f"the index has format {about['format']}, and this release reads {FORMAT}; "
            "upgrade genre-rerank"
        )
    return about
