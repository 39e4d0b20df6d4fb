"""Domínguez García and others, on genre from the repeated structure of a page."""

from genre_rerank import Block, Method, hookimpl


@hookimpl
def register_methods() -> list[Method]:
    blocks = [Block("patterns", scaling="none")]
    return [Method("patterns", blocks, "forest", description="Repeated subtrees; random forest.")]
