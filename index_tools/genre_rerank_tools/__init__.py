"""All that touches the outside: sources, search engines, the command line and the HTTP service."""

from genre_rerank_tools.engines.documents import Document, Hit, Results
from genre_rerank_tools.engines.index import Index
from genre_rerank_tools.engines.opening import Credentials, open_index
from genre_rerank_tools.errors import EngineError, SourceError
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
    "Results",
    "SourceError",
    "open_index",
    "read_sources",
]
