"""One way to drive each framework's components, for the tests that hold for all three."""

import csv
from importlib import import_module
from typing import NamedTuple

from genre_rerank import Page
from tests.support import DEMO, need_module


class Item(NamedTuple):
    text: str
    metadata: dict
    score: float | None = None


def demo_pages():
    with (DEMO / "pages.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    pages = [Page(html=(DEMO / row["path"]).read_text("utf-8"), url=row["url"]) for row in rows]
    return [Item(page.text, {"url": page.url, "title": page.title}) for page in pages]


class Framework:
    def __init__(self):
        need_module(self.package)
        self.adapters = import_module(f"genre_rerank_tools.integrations.{self.name}")

    def enrich(self, items, **settings):
        enricher = self.adapters.GenreEnricher(**settings)
        return list(map(self.unwrap, self.run_enricher(enricher, list(map(self.wrap, items)))))

    def reranker(self, limit=None, **settings):
        return self.adapters.GenreReranker(**{self.limit_name: limit}, **settings)

    def rerank(self, items, query="charger", **settings):
        hits = self.run_reranker(self.reranker(**settings), list(map(self.wrap, items)), query)
        return list(map(self.unwrap, hits))


class LangChain(Framework):
    name, package, limit_name = "langchain", "langchain_core", "top_n"

    def wrap(self, item):
        from langchain_core.documents import Document

        score = {} if item.score is None else {"relevance_score": item.score}
        return Document(item.text, metadata=item.metadata | score)

    def unwrap(self, document):
        metadata = dict(document.metadata)
        return Item(document.page_content, metadata, metadata.pop("relevance_score", None))

    def run_enricher(self, enricher, documents):
        return enricher.transform_documents(documents)

    def run_reranker(self, reranker, documents, query):
        return reranker.compress_documents(documents, query)


class LlamaIndex(Framework):
    name, package, limit_name = "llama_index", "llama_index", "top_n"

    def wrap(self, item):
        from llama_index.core.schema import NodeWithScore, TextNode

        node = TextNode(text=item.text, metadata=item.metadata)
        return NodeWithScore(node=node, score=item.score)

    def unwrap(self, hit):
        return Item(hit.text, hit.metadata, getattr(hit, "score", None))

    def run_enricher(self, enricher, hits):
        return enricher([hit.node for hit in hits])

    def run_reranker(self, reranker, hits, query):
        return reranker.postprocess_nodes(hits, query_str=query)


class Haystack(Framework):
    name, package, limit_name = "haystack", "haystack", "top_k"

    def wrap(self, item):
        from haystack import Document

        return Document(content=item.text, meta=item.metadata, score=item.score)

    def unwrap(self, document):
        return Item(document.content, document.meta, document.score)

    def run_enricher(self, enricher, documents):
        return enricher.run(documents)["documents"]

    def run_reranker(self, reranker, documents, query):
        return reranker.run(documents, query)["documents"]


FRAMEWORKS = (LangChain, LlamaIndex, Haystack)
