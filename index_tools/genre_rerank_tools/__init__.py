"""All that touches the outside: sources, search engines, the command line and the HTTP service.

A name is imported on first use: every command and every worker process starts by loading this file.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_NAMES_BY_MODULE = {
    "engines.credentials": ["Credentials"],
    "engines.documents": ["Document", "Hit", "Results"],
    "engines.index": ["Index"],
    "engines.opening": ["open_index"],
    "enriching.api": ["Summary", "enrich", "remove_genres", "status"],
    "enriching.counts": ["Status"],
    "errors": ["EngineError", "SourceError"],
    "indexing.adding": ["index_pages"],
    "indexing.removing": ["remove_pages"],
    "indexing.summary": ["IndexSummary", "PageReport"],
    "sources.entry": ["Entry"],
    "sources.reading": ["read_sources"],
    "workers.classifier": ["Classifier"],
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if TYPE_CHECKING:
    from genre_rerank_tools.engines.credentials import Credentials as Credentials
    from genre_rerank_tools.engines.documents import Document as Document
    from genre_rerank_tools.engines.documents import Hit as Hit
    from genre_rerank_tools.engines.documents import Results as Results
    from genre_rerank_tools.engines.index import Index as Index
    from genre_rerank_tools.engines.opening import open_index as open_index
    from genre_rerank_tools.enriching.api import Summary as Summary
    from genre_rerank_tools.enriching.api import enrich as enrich
    from genre_rerank_tools.enriching.api import remove_genres as remove_genres
    from genre_rerank_tools.enriching.api import status as status
    from genre_rerank_tools.enriching.counts import Status as Status
    from genre_rerank_tools.errors import EngineError as EngineError
    from genre_rerank_tools.errors import SourceError as SourceError
    from genre_rerank_tools.indexing.adding import index_pages as index_pages
    from genre_rerank_tools.indexing.removing import remove_pages as remove_pages
    from genre_rerank_tools.indexing.summary import IndexSummary as IndexSummary
    from genre_rerank_tools.indexing.summary import PageReport as PageReport
    from genre_rerank_tools.sources.entry import Entry as Entry
    from genre_rerank_tools.sources.reading import read_sources as read_sources
    from genre_rerank_tools.workers.classifier import Classifier as Classifier
else:
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return __all__
