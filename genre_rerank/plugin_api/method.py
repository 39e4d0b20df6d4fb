"""A method is a named recipe for a model: which featurizers, how scaled, and which learner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from genre_rerank.errors import PluginError

Scaling: TypeAlias = Literal["auto", "tfidf", "standard", "unit", "none"]


@dataclass(frozen=True)
class Block:
    """One featurizer's place in a method."""

    featurizer: str
    weight: float = 1.0
    scaling: Scaling = "auto"
    """`auto` is `standard` for named numbers and dense arrays, and `tfidf` for the rest."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    text_only: bool = False
    """If true, it is left out of the head for HTML pages."""
    columns: int = 60_000
    """With `tfidf`, about this many of the commonest features are kept."""


@dataclass(frozen=True)
class Method:
    name: str
    blocks: Sequence[Block]
    learner: str = "linear"
    learner_settings: Mapping[str, Any] = field(default_factory=dict)
    calibration: Literal["temperature", "stacked"] = "temperature"
    """`temperature` keeps the learner's choice of genre; `stacked` may correct it."""
    description: str = ""
    all_forms: bool = False
    """If true, HTML and text share one learner, which also sees pages cut down as users do."""
    wall_filter: Block | None = None
    """A featurizer that withholds the genre from walls, for labels that have no `none` to learn."""

    def adding(self, *featurizers: str) -> "Method":
        """With these featurizers in every head that can use them."""
        blocks = {block.featurizer: block for block in self.blocks}
        for name in featurizers:
            blocks[name] = replace(blocks.get(name, Block(name)), text_only=False)
        return replace(self, blocks=list(blocks.values()))

    def dropping(self, *featurizers: str) -> "Method":
        blocks = [block for block in self.blocks if block.featurizer not in featurizers]
        if self.wall_filter and self.wall_filter.featurizer in featurizers:
            return replace(self, blocks=blocks, wall_filter=None)
        return replace(self, blocks=blocks)

    def setting(self, component: str, **settings: Any) -> "Method":
        """With other settings for one featurizer, or for the learner."""
        if component == self.learner:
            return replace(self, learner_settings={**self.learner_settings, **settings})
        names = [block.featurizer for block in self.blocks]
        if component not in names:
            known = ", ".join([*names, self.learner])
            raise PluginError(f"the method {self.name!r} has no {component!r}; it has: {known}")
        blocks = [
            replace(b, settings={**b.settings, **settings}) if b.featurizer == component else b
            for b in self.blocks
        ]
        return replace(self, blocks=blocks)
