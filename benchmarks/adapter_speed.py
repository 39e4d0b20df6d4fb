"""The three frameworks' rerankers beside a cross-encoder, on the same hits.

Needs the three extras and sentence-transformers, and downloads the model from huggingface.co.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

from common import parser, passages, race, table
from haystack import Document as HaystackDocument
from langchain_core.documents import Document as LangChainDocument
from llama_index.core.schema import NodeWithScore, TextNode
from sentence_transformers import CrossEncoder

from genre_rerank import Preference
from genre_rerank_tools.integrations import haystack, langchain, llama_index

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
QUERY = "how long does an e-bike battery last"
PREFERENCE = Preference(["documentation", "forum"], avoid="service")

Hit = tuple[str, dict[str, str], float]
Job = Callable[[], Any]


def langchain_job(hits: Sequence[Hit], enrich: bool) -> Job:
    documents = [LangChainDocument(text, metadata=metadata) for text, metadata, _ in hits]
    if enrich:
        documents = langchain.GenreEnricher().transform_documents(documents)
    reranker = langchain.GenreReranker(preference=PREFERENCE)
    return partial(reranker.compress_documents, documents, QUERY)


def llama_index_job(hits: Sequence[Hit], enrich: bool) -> Job:
    nodes = [TextNode(text=text, metadata=metadata) for text, metadata, _ in hits]
    if enrich:
        nodes = llama_index.GenreEnricher()(nodes)
    scored = [NodeWithScore(node=node, score=hit[2]) for node, hit in zip(nodes, hits, strict=True)]
    reranker = llama_index.GenreReranker(preference=PREFERENCE)
    return partial(reranker.postprocess_nodes, scored, query_str=QUERY)


def haystack_job(hits: Sequence[Hit], enrich: bool) -> Job:
    documents = [
        HaystackDocument(content=text, meta=metadata, score=score) for text, metadata, score in hits
    ]
    if enrich:
        documents = haystack.GenreEnricher().run(documents)["documents"]
    return partial(haystack.GenreReranker(PREFERENCE).run, documents, QUERY)


def cross_encoder_job(hits: Sequence[Hit]) -> Job:
    """At whichever batch size is fastest here."""
    rank = partial(CrossEncoder(CROSS_ENCODER).rank, QUERY, [text for text, _, _ in hits])
    rank()
    times = race({str(size): partial(rank, batch_size=size) for size in (4, 16, 32)}, rounds=1)
    return partial(rank, batch_size=int(min(times, key=times.__getitem__)))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--hits", type=int, default=100)
    arguments.add_argument("--length", type=int, default=1000, help="characters in a chunk")
    arguments.add_argument("--rounds", type=int, default=9)
    options = arguments.parse_args()
    chunks = islice(passages(options.data, options.length), options.hits)
    hits = [
        (chunk["text"], {"url": chunk["url"], "title": chunk["title"]}, 1 / (2 + rank))
        for rank, chunk in enumerate(chunks)
    ]
    makers = {"LangChain": langchain_job, "LlamaIndex": llama_index_job, "Haystack": haystack_job}
    jobs = {CROSS_ENCODER: cross_encoder_job(hits)}
    for framework, make in makers.items():
        jobs[f"{framework}, enriched hits"] = make(hits, True)
        jobs[f"{framework}, classifying"] = make(hits, False)
    times = race(jobs, options.rounds)
    table(
        ["Reranker", "ms", "Times as fast"],
        [(name, time * 1000, round(times[CROSS_ENCODER] / time)) for name, time in times.items()],
    )


if __name__ == "__main__":
    main()
