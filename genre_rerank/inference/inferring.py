"""Asks the inferrer in use, a plugin's or the built-in one, what a query asks for."""

from dataclasses import replace
from functools import cache

from genre_rerank.errors import PluginError, describe
from genre_rerank.inference.matching import CueInferrer
from genre_rerank.palette import Palette
from genre_rerank.plugin_api.inferrer import Inference, Inferrer
from genre_rerank.plugin_api.registry import Registry


def infer(query: str, palette: Palette, inferrer: Inferrer | None = None) -> Inference:
    """The genres that a query's own words ask for, in the palette's spelling."""
    inferrer = inferrer or _inferrer_in_use()
    try:
        inference = inferrer.infer(query, palette)
        return replace(inference, genres=tuple(map(palette.resolve, inference.genres)))
    except Exception as error:
        raise PluginError(f"the inferrer {inferrer.name!r} failed: {describe(error)}") from error


@cache
def _inferrer_in_use() -> Inferrer:
    return (Registry().inferrer() or CueInferrer)()
