"""The options that choose a method and change it, for `train` and `evaluate`."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from genre_rerank import GenreModel, Method, PluginError, Registry
from genre_rerank_tools.cli.options import many
from genre_rerank_tools.cli.terminal import say


@dataclass
class MethodOptions:
    method: Annotated[str, Option(help="One that `plugins` lists.")] = "default"
    featurizer: Annotated[list[str] | None, many("NAME", "Add this featurizer.")] = None
    drop: Annotated[list[str] | None, many("NAME", "Leave this featurizer out.")] = None
    settings: Annotated[
        list[str] | None, many("PLUGIN.SETTING=VALUE", "Change a setting.", "--set")
    ] = None
    vocabulary: Annotated[
        Path | None, Option(help="Reuse what this model's featurizers learnt.")
    ] = None
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="For folds and learners.")] = 0

    def resolve(self, registry: Registry, labels_from_urls: bool) -> Method:
        method = registry.method(self.method).adding(*self.featurizer or [])
        dropped = [registry.featurizer(name).name for name in self.drop or []]
        by_url = [
            b.featurizer for b in method.blocks if registry.featurizer(b.featurizer).needs_url
        ]
        if labels_from_urls and by_url:
            say(f"note: the labels come from URLs, so these are left out: {', '.join(by_url)}")
            dropped += by_url
        for setting in self.settings or []:
            name, equals, value = setting.partition("=")
            if not (equals and "." in name):
                raise PluginError(f"--set takes PLUGIN.SETTING=VALUE, not {setting!r}")
            with suppress(ValueError):
                value = json.loads(value)
            component, _, key = name.rpartition(".")
            method = method.setting(component, **{key: value})
        return method.dropping(*dropped)

    def vocabulary_model(self) -> GenreModel | None:
        return GenreModel.load(self.vocabulary) if self.vocabulary else None
