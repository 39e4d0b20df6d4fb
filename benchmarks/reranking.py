"""Whether one strength suits every kind of score, when the top 100 hits are reranked.

Needs: pip install onnxruntime sentence-transformers
"""

import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import common
import judged
import numpy as np
from judged import JudgedSet

from genre_rerank import Floats, Preference
from genre_rerank_tools import Document, open_index
from genre_rerank_tools.comparing.comparison import Comparison
from genre_rerank_tools.comparing.searchers import Found

EMBEDDER = "Xenova/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
HITS, TOKENS, BATCH, RANK_CONSTANT = 100, 128, 16, 60
Hits: TypeAlias = dict[str, float]
"""Scores by page id, the best first."""


def passage(document: Document) -> str:
    return f"{document.title}\n{document.text[:1000]}"


def embedded(texts: Sequence[str]) -> Floats:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(EMBEDDER)
    model = onnxruntime.InferenceSession(hf_hub_download(EMBEDDER, "onnx/model_quantized.onnx"))
    sums = []
    for start in range(0, len(texts), BATCH):
        batch = list(texts[start : start + BATCH])
        inputs = tokenizer(
            batch, padding=True, truncation=True, max_length=TOKENS, return_tensors="np"
        )
        [states] = model.run(None, dict(inputs))
        sums.append((states * inputs["attention_mask"][..., None]).sum(axis=1))
    vectors = np.concatenate(sums)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def best(scores: dict[str, float]) -> Hits:
    return dict(Counter(scores).most_common(HITS))


def fused(*rankings: Hits) -> Hits:
    scores: dict[str, float] = {}
    for ranking in rankings:
        for rank, id in enumerate(ranking, 1):
            scores[id] = scores.get(id, 0) + 1 / (RANK_CONSTANT + rank)
    return best(scores)


def bm25_hits(judged_set: JudgedSet, pages: dict[str, Document]) -> dict[str, Hits]:
    with tempfile.TemporaryDirectory() as folder:
        index = open_index(folder)
        judged_set.fill(index, list(pages.values()))
        return {
            topic.text: {hit.id: hit.score for hit in index.search(topic.text, size=HITS).hits}
            for topic in judged_set.held_back(judged_set.topics)
        }


def cosine_hits(topics: list[str], pages: dict[str, Document], cache: Path) -> dict[str, Hits]:
    file = cache / "minilm.npy"
    if not file.exists():
        np.save(file, embedded([passage(document) for document in pages.values()]))
    vectors = np.load(file)
    return {
        topic: best(dict(zip(pages, cosines.tolist(), strict=True)))
        for topic, cosines in zip(topics, embedded(topics) @ vectors.T, strict=True)
    }


def cross_encoder_hits(first: dict[str, Hits], pages: dict[str, Document]) -> dict[str, Hits]:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(CROSS_ENCODER, max_length=TOKENS)
    rescored = {}
    for topic, hits in first.items():
        logits = model.predict([(topic, passage(pages[id])) for id in hits])
        rescored[topic] = best(dict(zip(hits, logits.tolist(), strict=True)))
    return rescored


def figures(
    judged_set: JudgedSet, pages: dict[str, Document], hits: dict[str, Hits]
) -> dict[str, float]:
    def rerank(topic: str, preference: Preference, size: int) -> list[Found]:
        ids, scores = list(hits[topic]), list(hits[topic].values())
        placed = preference.order(scores, [pages[id].result for id in ids])
        return [Found(ids[position], None) for position, _ in placed[:size]]

    report = Comparison(judged_set.held_back(judged_set.queries), rerank).report(
        Preference(), judged_set.palette
    )
    return {row.ranking: row.ndcg for row in report.rows}


def main() -> None:
    parser = judged.parser(__doc__)
    parser.add_argument("--cross-encoder", action="store_true", help="also rescore the fused hits")
    arguments = parser.parse_args()
    judged_set = JudgedSet(arguments.data, arguments.cache)
    pages = {document.id: document for document in judged_set.documents()}
    bm25 = bm25_hits(judged_set, pages)
    cosine = cosine_hits(list(bm25), pages, arguments.cache)
    fusion = {topic: fused(bm25[topic], cosine[topic]) for topic in bm25}
    kinds = {"BM25": bm25, "Cosine": cosine, "Rank fusion": fusion}
    if arguments.cross_encoder:
        kinds["Cross-encoder"] = cross_encoder_hits(fusion, pages)
    columns = [figures(judged_set, pages, hits) for hits in kinds.values()]
    rows = ([ranking, *(column[ranking] for column in columns)] for ranking in columns[0])
    common.table(["nDCG@10, held-back topics", *kinds], rows)


if __name__ == "__main__":
    main()
