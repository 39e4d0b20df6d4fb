"""All that touches the outside: sources, search engines, the command line and the HTTP service."""

from genre_rerank_tools.engines.credentials import Credentials
from genre_rerank_tools.engines.documents import Document, Hit, Results
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.engines.opening import open_index
from genre_rerank_tools.enriching.api import Summary, enrich, remove_genres, status
from genre_rerank_tools.enriching.counts import Status
from genre_rerank_tools.errors import EngineError, SourceError
from genre_rerank_tools.indexing.adding import index_pages
from genre_rerank_tools.indexing.removing import remove_pages
from genre_rerank_tools.indexing.summary import IndexSummary, PageReport
from genre_rerank_tools.sources.entry import Entry
from genre_rerank_tools.sources.reading import read_sources
from genre_rerank_tools.workers.classifier import Classifier

__all__ = [
    "Classifier",
    "Credentials",
    "Document",
    "EngineError",
    "Entry",
    "Hit",
    "Index",
    "IndexSummary",
    "PageReport",
    "Results",
    "SourceError",
    "Status",
    "Summary",
    "enrich",
    "index_pages",
    "open_index",
    "read_sources",
    "remove_genres",
    "remove_pages",
    "status",
]
