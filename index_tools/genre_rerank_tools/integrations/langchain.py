"""A document transformer that adds genres, and a document compressor that ranks by them."""

from collections.abc import Sequence
from typing import Any

from genre_rerank import FIELD, Preference
from genre_rerank_tools.integrations import needing_extra
from genre_rerank_tools.integrations.chunks import Chunk, enriched_metadata
from genre_rerank_tools.integrations.reranking import ChunkReranker

with needing_extra("langchain"):
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, BaseDocumentTransformer, Document
    from pydantic import BaseModel

    from genre_rerank_tools.integrations.settings import ModelFile, SavedPreference

SCORE_KEY = "relevance_score"  # a document has no score; LangChain's rerankers put theirs here


class GenreEnricher(BaseDocumentTransformer, BaseModel, extra="forbid"):
    """Gives each document its page's genre, as flat metadata."""

    model: ModelFile = None
    field: str = FIELD
    url_key: str | None = None

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        documents = list(documents)  # a loader's `lazy_load` gives an iterator
        enriched = enriched_metadata(_chunks(documents), self.model, self.field, self.url_key)
        return list(map(_with_metadata, documents, enriched))


class GenreReranker(BaseDocumentCompressor, extra="forbid"):
    """Reorders documents by genre, and classifies those that have none stored."""

    preference: SavedPreference = Preference()
    infer: bool = False
    top_n: int | None = None
    model: ModelFile = None
    url_key: str | None = None

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks = None
    ) -> list[Document]:
        documents = list(documents)
        rerank = ChunkReranker(self.preference, self.infer, self.top_n, self.model, self.url_key)
        scores = [document.metadata.get(SCORE_KEY) for document in documents]
        reranked = []
        for position, score, new_metadata in rerank(_chunks(documents), scores, query):
            document = documents[position]
            metadata = (new_metadata or document.metadata) | {SCORE_KEY: score}
            reranked.append(_with_metadata(document, metadata))
        return reranked


def _chunks(documents: Sequence[Document]) -> list[Chunk]:
    return [Chunk(document.page_content, document.metadata) for document in documents]


def _with_metadata(document: Document, metadata: dict[str, Any]) -> Document:
    return document.model_copy(update={"metadata": metadata})
