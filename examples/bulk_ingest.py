"""Add genres while indexing, with the client's bulk helper.

    python examples/bulk_ingest.py http://localhost:9200 pages documents.jsonl

Each document has an `id` and a `body`, and better also a `url` and a `title`.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from genre_rerank import Enricher


def ingest(client: Any, helpers: Any, index: str, documents: Iterable[dict[str, Any]]) -> None:
    """`client` and `helpers` come from `elasticsearch` or from `opensearchpy`."""
    enricher = Enricher(text="body")
    if not client.indices.exists(index=index):
        client.indices.create(index=index)
    for name, current in client.indices.get_mapping(index=index).items():
        client.indices.put_mapping(index=name, body=enricher.mapping(current["mappings"]))
    actions = (
        {"_index": index, "_id": each["id"], "_source": each} for each in enricher(documents)
    )
    # The helper retries items that a busy server turned away only if it is told not to raise.
    _, errors = helpers.bulk(client, actions, max_retries=5, raise_on_error=False)
    if errors:
        sys.exit(f"{len(errors)} documents were refused, such as {errors[0]}")


if __name__ == "__main__":
    from elasticsearch import Elasticsearch, helpers

    server, index, file = sys.argv[1:]
    with Path(file).open(encoding="utf-8") as lines:
        ingest(Elasticsearch(server), helpers, index, map(json.loads, lines))
