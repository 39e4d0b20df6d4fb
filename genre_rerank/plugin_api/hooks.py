"""The hooks. A plugin is a module in the entry-point group `genre_rerank` that implements some."""

from collections.abc import Iterable

import pluggy

from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.inferrer import Inferrer
from genre_rerank.plugin_api.learner import Learner
from genre_rerank.plugin_api.method import Method

PROJECT = "genre_rerank"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def register_featurizers() -> Iterable[type[Featurizer]]:  # type: ignore[empty-body]
    """Return featurizer classes, or functions decorated with `@featurizer`."""


@hookspec
def register_learners() -> Iterable[type[Learner]]:  # type: ignore[empty-body]
    """Return learner classes."""


@hookspec
def register_methods() -> Iterable[Method]:  # type: ignore[empty-body]
    """Return methods: named recipes of featurizers and a learner."""


@hookspec
def register_inferrers() -> Iterable[type[Inferrer]]:  # type: ignore[empty-body]
    """Return one inferrer class, to replace the built-in reading of queries."""
