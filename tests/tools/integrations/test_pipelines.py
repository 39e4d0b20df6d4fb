"""Each adapter in a real pipeline of its framework: split, enrich, store, retrieve, rerank."""

import asyncio
import json

import pytest

from genre_rerank import Preference
from tests.tools.integrations.frameworks import Haystack, LangChain, LlamaIndex, demo_pages

PREFERENCE = Preference({"forum": 9, "docs": 1}, without="product", strength=1)
QUERY = "battery charger"


def assert_one_genre_a_page(metadatas):
    pages = {(each["url"], each["page_genre_score_forum"]) for each in metadatas}
    assert len(pages) == len(demo_pages()) < len(metadatas)


def assert_preferred(metadatas):
    labels = [each["page_genre_label"] for each in metadatas]
    assert labels[0] == "forum" and "product" not in labels


def langchain_chunks():
    from langchain_core.documents import Document

    return [
        Document(page.text[at : at + 400], metadata=page.metadata)
        for page in demo_pages()
        for at in range(0, len(page.text), 400)
    ]


def test_langchain():
    adapters = LangChain().adapters
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.runnables import RunnableLambda, RunnablePassthrough
    from langchain_core.vectorstores import InMemoryVectorStore

    chunks = adapters.GenreEnricher().transform_documents(iter(langchain_chunks()))
    assert asyncio.run(adapters.GenreEnricher().atransform_documents(langchain_chunks())) == chunks
    assert_one_genre_a_page([chunk.metadata for chunk in chunks])
    store = InMemoryVectorStore.from_documents(chunks, DeterministicFakeEmbedding(size=8))

    saved = adapters.GenreReranker(preference=PREFERENCE, top_n=30).model_dump_json()
    reranker = adapters.GenreReranker.model_validate_json(saved)
    assert reranker.preference == PREFERENCE and reranker.model_json_schema()
    retriever = store.as_retriever(search_kwargs={"k": 50})
    chain = {"documents": retriever, "query": RunnablePassthrough()} | RunnableLambda(
        lambda inputs: reranker.compress_documents(**inputs)
    )
    found = chain.invoke(QUERY)
    assert_preferred([document.metadata for document in found])
    assert all(document.id for document in found)
    assert asyncio.run(reranker.acompress_documents(retriever.invoke(QUERY), QUERY)) == found


def test_a_misspelt_setting_is_refused():
    for framework in LangChain(), LlamaIndex():
        with pytest.raises(ValueError, match="prefer"):
            framework.adapters.GenreReranker(prefer="forum")


def test_llama_index():
    adapters = LlamaIndex().adapters
    from llama_index.core import Document, MockEmbedding, VectorStoreIndex
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.llms import MockLLM
    from llama_index.core.node_parser import TokenTextSplitter
    from llama_index.core.schema import MetadataMode
    from llama_index.core.vector_stores import MetadataFilter, MetadataFilters

    documents = [Document(text=page.text, metadata=page.metadata) for page in demo_pages()]
    splitter = TokenTextSplitter(chunk_size=120, chunk_overlap=0, tokenizer=str.split)
    enricher = adapters.GenreEnricher.from_json(adapters.GenreEnricher().to_json())
    for steps in [splitter, enricher], [enricher, splitter]:
        pipeline = IngestionPipeline(transformations=steps, disable_cache=True)
        nodes = pipeline.run(documents=documents)
        assert_one_genre_a_page([node.metadata for node in nodes])
        for mode in MetadataMode.EMBED, MetadataMode.LLM:
            assert not any("page_genre" in node.get_content(mode) for node in nodes)
        from_async = asyncio.run(pipeline.arun(documents=documents))
        assert [node.metadata for node in from_async] == [node.metadata for node in nodes]

    index = VectorStoreIndex(nodes, embed_model=MockEmbedding(embed_dim=8))
    filters = MetadataFilters(filters=[MetadataFilter(key="page_genre_label", value="forum")])
    threads = index.as_retriever(filters=filters, similarity_top_k=3).retrieve(QUERY)
    assert [hit.metadata["page_genre_label"] for hit in threads] == ["forum"] * 3

    saved = adapters.GenreReranker(preference=PREFERENCE, top_n=5).to_json()
    reranker = adapters.GenreReranker.from_json(saved)
    assert reranker.preference == PREFERENCE and json.loads(saved)["class_name"] == "GenreReranker"
    bare = VectorStoreIndex(splitter(documents), embed_model=MockEmbedding(embed_dim=8))
    for each in index, bare:
        engine = each.as_query_engine(
            MockLLM(), similarity_top_k=50, node_postprocessors=[reranker]
        )
        for answer in engine.query(QUERY), asyncio.run(engine.aquery(QUERY)):
            assert_preferred([hit.metadata for hit in answer.source_nodes])
            prompt = str(answer)  # this LLM answers with its prompt
            assert "url: https" in prompt and "page_genre" not in prompt


def test_llama_index_hides_genres_that_another_framework_stored():
    [hit] = map(LlamaIndex().wrap, LangChain().enrich(demo_pages()[:1]))
    assert "page_genre" in hit.node.get_content("llm")
    [reranked] = LlamaIndex().reranker().postprocess_nodes([hit])
    assert "page_genre" not in reranked.node.get_content("llm")


@pytest.mark.filterwarnings("ignore:found no URL")
def test_llama_index_joins_chunks_that_have_no_url():
    adapters = LlamaIndex().adapters
    from llama_index.core import Document
    from llama_index.core.node_parser import TokenTextSplitter

    splitter = TokenTextSplitter(chunk_size=60, chunk_overlap=0, tokenizer=str.split)
    nodes = adapters.GenreEnricher()(splitter([Document(text=p.text) for p in demo_pages()[:3]]))
    assert len({node.metadata["page_genre_score_forum"] for node in nodes}) == 3 < len(nodes)


def test_haystack():
    adapters = Haystack().adapters
    from haystack import Document, Pipeline
    from haystack.components.preprocessors import DocumentSplitter
    from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
    from haystack.components.writers import DocumentWriter
    from haystack.document_stores.in_memory import InMemoryDocumentStore
    from haystack.document_stores.types import DuplicatePolicy

    def saved_and_loaded(**components):
        pipeline = Pipeline()
        for name, component in components.items():
            pipeline.add_component(name, component)
        for sender, receiver in zip(components, list(components)[1:], strict=False):
            pipeline.connect(sender, f"{receiver}.documents")
        return Pipeline.loads(pipeline.dumps(), allowed_modules=["genre_rerank_tools.integrations"])

    store = InMemoryDocumentStore()
    indexing = saved_and_loaded(
        splitter=DocumentSplitter(split_length=60),
        enricher=adapters.GenreEnricher(),
        writer=DocumentWriter(store, DuplicatePolicy.OVERWRITE),
    )
    documents = [Document(content=page.text, meta=page.metadata) for page in demo_pages()]
    indexing.run({"documents": documents})
    chunks = store.filter_documents()
    assert_one_genre_a_page([chunk.meta for chunk in chunks])
    asyncio.run(indexing.run_async({"documents": documents}))
    assert store.filter_documents() == chunks
    forum = {"field": "meta.page_genre_label", "operator": "==", "value": "forum"}
    assert 0 < len(store.filter_documents(forum)) < len(chunks)

    searching = saved_and_loaded(
        retriever=InMemoryBM25Retriever(store, top_k=50),
        reranker=adapters.GenreReranker(preference=PREFERENCE, top_k=5),
    )
    assert searching.get_component("reranker").preference == PREFERENCE
    found = searching.run({"query": QUERY})["reranker"]["documents"]
    assert_preferred([document.meta for document in found])
    assert asyncio.run(searching.run_async({"query": QUERY}))["reranker"]["documents"] == found
    once = {"preference": Preference(only="product"), "top_k": 1}
    outputs = searching.run({"retriever": {"query": QUERY}, "reranker": once})
    [product] = outputs["reranker"]["documents"]
    assert product.meta["page_genre_label"] == "product"


def test_haystack_keeps_apart_files_with_one_name():
    adapters = Haystack().adapters
    from haystack import Document
    from haystack.components.preprocessors import DocumentSplitter

    files = [Document(content=p.text, meta={"file_path": "index.md"}) for p in demo_pages()[:3]]
    for documents in files, DocumentSplitter(split_length=60).run(files)["documents"]:
        enriched = adapters.GenreEnricher().run(documents)["documents"]
        assert len({document.meta["page_genre_score_forum"] for document in enriched}) == 3


def test_a_server_holds_and_filters_flat_metadata_and_rerank_reads_it(server):
    enricher = LangChain().adapters.GenreEnricher()
    server.create()
    for number, chunk in enumerate(enricher.transform_documents(langchain_chunks())[::4]):
        server.put(str(number), {"text": chunk.page_content, "metadata": chunk.metadata})
    likely_forum = {"range": {"metadata.page_genre_score_forum": {"gt": 0.5}}}
    threads = server.search({"query": likely_forum})["hits"]["hits"]
    assert {hit["_source"]["metadata"]["page_genre_label"] for hit in threads} == {"forum"}
    response = server.search({"query": {"match": {"text": QUERY}}, "size": 50})
    reranked = PREFERENCE.rerank(response, classify=False)
    assert_preferred([hit["_source"]["metadata"] for hit in reranked])
