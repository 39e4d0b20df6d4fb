"""The examples of docs/rag.md are run, and print what the page shows."""

import re
import zlib
from collections import Counter

from genre_rerank import Preference
from tests.test_docs import blocks
from tests.tools.integrations.frameworks import Haystack, LangChain, LlamaIndex, demo_pages

QUERY = "e-bike battery charger"
RERANKING, INGEST, LLAMA_INDEX, HAYSTACK = blocks("rag.md", "python")


def word_counts(text):
    """An embedding that needs no model."""
    counts = Counter(zlib.crc32(word.encode()) % 1024 for word in re.findall(r"\w+", text.lower()))
    return [float(counts[slot]) for slot in range(1024)]


def test_the_langchain_examples(capsys):
    documents = list(map(LangChain().wrap, demo_pages()))
    from langchain_core.embeddings import Embeddings
    from langchain_core.vectorstores import InMemoryVectorStore

    class WordCounts(Embeddings):
        embed_query = staticmethod(word_counts)

        def embed_documents(self, texts):
            return list(map(word_counts, texts))

    reranked, retrieved = blocks("rag.md", "text")
    store = InMemoryVectorStore.from_documents(documents, WordCounts())
    exec(RERANKING, {"retriever": store.as_retriever(search_kwargs={"k": 50}), "query": QUERY})
    assert capsys.readouterr().out == reranked

    store = InMemoryVectorStore(WordCounts())
    exec(INGEST, {"store": store, "chunks": documents})
    found = [hit.metadata for hit in store.similarity_search(QUERY, k=3)]
    assert "".join(f"{hit['page_genre_label']}: {hit['title']}\n" for hit in found) == retrieved


def test_the_llama_index_example(monkeypatch):
    LlamaIndex()
    from llama_index.core import Document, MockEmbedding, Settings, VectorStoreIndex
    from llama_index.core.llms import MockLLM
    from llama_index.core.node_parser import TokenTextSplitter

    monkeypatch.setattr(Settings, "_llm", MockLLM())
    monkeypatch.setattr(Settings, "_embed_model", MockEmbedding(embed_dim=8))
    names = {
        "Preference": Preference,
        "VectorStoreIndex": VectorStoreIndex,
        "documents": [Document(text=page.text, metadata=page.metadata) for page in demo_pages()],
        "splitter": TokenTextSplitter(chunk_size=120, tokenizer=str.split),
    }
    exec(LLAMA_INDEX, names)
    labels = [hit.metadata["page_genre_label"] for hit in names["engine"].query(QUERY).source_nodes]
    assert len(labels) == 3 and set(labels) <= {"documentation", "forum"}


def test_the_haystack_example():
    chunks = list(map(Haystack().wrap, demo_pages()))
    from haystack import Pipeline
    from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    store, pipeline = InMemoryDocumentStore(), Pipeline()
    pipeline.add_component("retriever", InMemoryBM25Retriever(store, top_k=50))
    names = {"Preference": Preference, "store": store, "chunks": chunks, "pipeline": pipeline}
    exec(HAYSTACK, names)
    found = pipeline.run({"query": QUERY})["reranker"]["documents"]
    labels = [hit.meta["page_genre_label"] for hit in found]
    assert len(labels) == 3 and set(labels) <= {"documentation", "forum"}
