"""Reading an index's mapping."""

from genre_rerank_tools.engines.server.connection import Json


def definition(mapping: Json, path: str) -> Json:
    """How the field at a dotted path is mapped; empty if it is not."""
    for name in path.split("."):
        mapping = mapping.get("properties", {}).get(name, {})
    return mapping


def pruning(mapping: Json) -> str | None:
    """Why an update would lose data. A server rebuilds the whole document from its `_source`."""
    source = mapping.get("_source", {})
    if source.get("enabled") is False or source.get("mode") == "disabled":
        return "`_source` is disabled"
    if source.get("excludes") or source.get("includes"):
        return "`_source` leaves fields out, and an update would destroy them"
    return None


def nested_parent(mapping: Json, path: str) -> str | None:
    """The nearest `nested` field above a path: a query must name it to reach the path."""
    while path := path.rpartition(".")[0]:
        if definition(mapping, path).get("type") == "nested":
            return path
    return None
