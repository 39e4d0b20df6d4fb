"""A preference as Elasticsearch and OpenSearch query clauses."""

from collections.abc import Mapping
from typing import Any

from genre_rerank.search.preference import Preference


def rewrite(body: Mapping[str, Any], wish: Preference) -> dict[str, Any]:
    raise NotImplementedError
