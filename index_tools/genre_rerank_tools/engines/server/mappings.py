"""Reading an index's mapping."""

from genre_rerank import Palette, notes_in, palette_in
from genre_rerank_tools.engines.server.connection import Json


def definition(mapping: Json, path: str) -> Json:
    """How the field at a dotted path is mapped; empty if it is not."""
    for name in path.split("."):
        mapping = mapping.get("properties", {}).get(name, {})
    return mapping


def nested_parent(mapping: Json, path: str) -> str | None:
    """The nearest `nested` field above a path: a query must name it to reach the path."""
    while path := path.rpartition(".")[0]:
        if definition(mapping, path).get("type") == "nested":
            return path
    return None


def palettes_in(mappings: dict[str, Json], field: str) -> list[Palette]:
    """Of the indexes that record one. The latest of a data stream may not."""
    return [palette for mapping in mappings.values() if (palette := palette_in(mapping, field))]


def largest_of(palettes: list[Palette]) -> Palette:
    """The only one that could hold all the others; an empty one if there are none."""
    return max(palettes, key=lambda each: (len(each.names), len(each.genres)), default=Palette(()))


def recorded_fields(mappings: dict[str, Json], field: str) -> dict[str, str]:
    """The path of each part of a page, where one was named when the genres were added."""
    notes = (notes_in(mapping, field) for mapping in mappings.values())
    return {part: path for each in notes for part, path in each.get("fields", {}).items()}
