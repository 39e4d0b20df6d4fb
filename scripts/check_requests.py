"""Checks the rewritten requests that no test server can run against the servers' specifications.

    python scripts/check_requests.py

The official JavaScript clients' types are generated from those specifications, so TypeScript's
compiler does the checking. Needs npm on the PATH.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from genre_rerank import Preference

PACKAGES = ["@elastic/elasticsearch@9", "@opensearch-project/opensearch@3", "typescript@5"]
PREAMBLE = """
import type { estypes } from "@elastic/elasticsearch";
import type { API } from "@opensearch-project/opensearch";
type Elasticsearch = estypes.SearchRequest;
type OpenSearch = API.Search_RequestBody;
// @ts-expect-error: a wrong request must be noticed
({ retriever: { rrf: { retrievers: [{ standard: { querry: {} } }] } } }) satisfies Elasticsearch;
// @ts-expect-error
({ query: { hybrid: { queries: [{ neural: { v: { filter: [] } } }] } } }) satisfies OpenSearch;
"""

MATCH = {"match": {"text": "kettle"}}
STANDARD = {"standard": {"query": MATCH}}
KNN = {"knn": {"field": "v", "query_vector": [1, 0], "k": 10, "num_candidates": 50}}
NEURAL = {"neural": {"v": {"query_text": "kettle", "model_id": "m", "k": 10, "filter": MATCH}}}
WEIGHED = [{"retriever": each, "weight": 1, "normalizer": "minmax"} for each in (STANDARD, KNN)]
RETRIEVERS = [
    {"rrf": {"retrievers": [STANDARD, KNN], "rank_window_size": 50}},
    {"linear": {"retrievers": WEIGHED}},
    {"rule": {"retriever": STANDARD, "ruleset_ids": ["r"], "match_criteria": {}}},
    {"pinned": {"retriever": KNN, "ids": ["a"]}},
]
REQUESTS = {
    "Elasticsearch": [{"retriever": each} for each in RETRIEVERS],
    "OpenSearch": [{"query": NEURAL}, {"query": {"hybrid": {"queries": [MATCH, NEURAL]}}}],
}


def main() -> None:
    preference = Preference({"forum": 2, "manual": 1}, "product", only="article", without="news")
    checks = [
        f"({json.dumps(preference.apply(body), indent=1)}) satisfies {server};"
        for server, bodies in REQUESTS.items()
        for body in bodies
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "requests.ts").write_text("\n".join([PREAMBLE, *checks]))
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *PACKAGES], check=True)
        options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"]
        if subprocess.run(["npx", "tsc", *options, "requests.ts"], cwd=folder).returncode:
            sys.exit(1)
    print(f"{len(checks)} rewritten requests fit the specifications")


if __name__ == "__main__":
    main()
