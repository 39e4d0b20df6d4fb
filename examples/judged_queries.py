"""Measure a genre wish on your own judged queries. Needs `pip install ir-measures`.

    python examples/judged_queries.py genre-index queries.tsv qrels.txt

A line of `queries.tsv` is an id, the query and the wished genre. `qrels.txt` is in TREC's format:
the query's id, 0, a page's id, and its relevance.
"""

import sys
from pathlib import Path

import ir_measures
from ir_measures import RR, nDCG

from genre_rerank_tools import open_index

target, queries_file, qrels_file = sys.argv[1:]
index = open_index(target)
queries = [line.split("\t") for line in Path(queries_file).read_text("utf-8").splitlines() if line]
qrels = list(ir_measures.read_trec_qrels(qrels_file))

for strength in 0, 0.3, 0.6, 0.8, 0.9:  # 0 is the plain ranking
    run = {}
    for name, query, genre in queries:
        hits = index.search(query, index.preference(genre, strength=strength)).hits
        run[name] = {hit.id: hit.score for hit in hits}
    figures = ir_measures.calc_aggregate([RR @ 10, nDCG @ 10], qrels, run)
    print(f"strength {strength}: MRR@10 {figures[RR @ 10]:.3f}, nDCG@10 {figures[nDCG @ 10]:.3f}")
