"""A component that adds genres to documents, and a ranker that orders them by genre."""

import asyncio
import os
from dataclasses import replace
from typing import Any

from genre_rerank import FIELD, Preference
from genre_rerank_tools.integrations import needing_extra
from genre_rerank_tools.integrations.chunks import Chunk, enriched_metadata
from genre_rerank_tools.integrations.reranking import ChunkReranker, as_preference

with needing_extra("haystack"):
    from haystack import Document, component, default_to_dict


@component
class GenreEnricher:
    """Gives each document its page's genre, as flat metadata."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        field: str = FIELD,
        url_key: str | None = None,
    ) -> None:
        self.model = os.fspath(model) if model else None
        self.field = field
        self.url_key = url_key

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        enriched = enriched_metadata(_chunks(documents), self.model, self.field, self.url_key)
        pairs = zip(documents, enriched, strict=True)
        return {"documents": [replace(document, meta=meta) for document, meta in pairs]}

    @component.output_types(documents=list[Document])
    async def run_async(self, documents: list[Document]) -> dict[str, list[Document]]:
        return await asyncio.to_thread(self.run, documents)


@component
class GenreReranker:
    """Reorders documents by genre, and classifies those that have none stored."""

    def __init__(
        self,
        preference: Preference | dict[str, Any] | None = None,
        infer: bool = False,
        top_k: int | None = None,
        model: str | os.PathLike[str] | None = None,
        url_key: str | None = None,
    ) -> None:
        self.preference = as_preference(preference)
        self.infer = infer
        self.top_k = top_k
        self.model = os.fspath(model) if model else None
        self.url_key = url_key

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(
            self,
            preference=self.preference.to_json(),
            infer=self.infer,
            top_k=self.top_k,
            model=self.model,
            url_key=self.url_key,
        )

    @component.output_types(documents=list[Document])
    def run(
        self,
        documents: list[Document],
        query: str | None = None,
        preference: Preference | None = None,
        top_k: int | None = None,
    ) -> dict[str, list[Document]]:
        """`preference` and `top_k` replace the component's own for this run."""
        preference = as_preference(preference or self.preference)
        limit = self.top_k if top_k is None else top_k
        rerank = ChunkReranker(preference, self.infer, limit, self.model, self.url_key)
        scores = [document.score for document in documents]
        reranked = []
        for position, score, new_meta in rerank(_chunks(documents), scores, query):
            document = documents[position]
            reranked.append(replace(document, score=score, meta=new_meta or document.meta))
        return {"documents": reranked}

    @component.output_types(documents=list[Document])
    async def run_async(
        self,
        documents: list[Document],
        query: str | None = None,
        preference: Preference | None = None,
        top_k: int | None = None,
    ) -> dict[str, list[Document]]:
        return await asyncio.to_thread(self.run, documents, query, preference, top_k)


def _chunks(documents: list[Document]) -> list[Chunk]:
    return [
        Chunk(
            document.content or "",
            document.meta,
            document.meta.get("source_id") or document.meta.get("parent_id") or document.id,
            document.meta.get("split_id"),
        )
        for document in documents
    ]
