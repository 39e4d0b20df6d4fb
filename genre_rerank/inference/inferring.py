"""Asks the inferrer in use what a query asks for."""

from genre_rerank.inference.matching import CueInferrer
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.inferrer import Inference


def infer(query: str, palette: Palette) -> Inference:
    """The genres that a query's own words ask for, in the palette's spelling."""
    return CueInferrer().infer(query, palette)
