"""A transformation that adds genres to nodes, and a node postprocessor that ranks by them."""

import asyncio
from collections.abc import Sequence
from typing import Any

from genre_rerank import FIELD, Preference, flat_keys
from genre_rerank_tools.integrations import needing_extra
from genre_rerank_tools.integrations.chunks import Chunk, enriched_metadata
from genre_rerank_tools.integrations.reranking import ChunkReranker

with needing_extra("llama-index"):
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import (
        BaseNode,
        MetadataMode,
        NodeWithScore,
        QueryBundle,
        TransformComponent,
    )

    from genre_rerank_tools.integrations.settings import ModelFile, SavedPreference


class GenreEnricher(TransformComponent, extra="forbid"):
    """Gives each node its page's genre, as flat metadata that no model is shown."""

    model: ModelFile = None
    field: str = FIELD
    url_key: str | None = None

    @classmethod
    def class_name(cls) -> str:
        return "GenreEnricher"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        chunks = [_chunk(node) for node in nodes]
        enriched = enriched_metadata(chunks, self.model, self.field, self.url_key)
        return [
            _with_genre(node, metadata, self.field)
            for node, metadata in zip(nodes, enriched, strict=True)
        ]

    async def acall(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        return await asyncio.to_thread(self, nodes)


class GenreReranker(BaseNodePostprocessor, extra="forbid"):
    """Reorders nodes by genre, and classifies those that have none stored."""

    preference: SavedPreference = Preference()
    infer: bool = False
    top_n: int | None = None
    model: ModelFile = None
    url_key: str | None = None

    @classmethod
    def class_name(cls) -> str:
        return "GenreReranker"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        rerank = ChunkReranker(self.preference, self.infer, self.top_n, self.model, self.url_key)
        chunks = [_chunk(hit.node) for hit in nodes]
        query = query_bundle.query_str if query_bundle else None
        field, reranked = self.preference.field, []
        for position, score, new_metadata in rerank(chunks, [hit.score for hit in nodes], query):
            node = nodes[position].node
            # A node that another framework stored has its genre, but has not hidden it.
            if new_metadata or f"{field}_model" not in node.excluded_llm_metadata_keys:
                node = _with_genre(node, new_metadata or node.metadata, field)
            reranked.append(NodeWithScore(node=node, score=score))
        return reranked


def _chunk(node: BaseNode) -> Chunk:
    position = getattr(node, "start_char_idx", None)
    return Chunk(node.get_content(MetadataMode.NONE), node.metadata, node.ref_doc_id, position)


def _with_genre(node: BaseNode, metadata: dict[str, Any], field: str) -> BaseNode:
    """LlamaIndex puts metadata in the text that it embeds and sends to an LLM, unless told not."""
    keys = flat_keys(metadata, field)
    exclusions = {
        name: list(dict.fromkeys([*getattr(node, name), *keys]))
        for name in ("excluded_embed_metadata_keys", "excluded_llm_metadata_keys")
    }
    return node.model_copy(update={"metadata": metadata, **exclusions})
