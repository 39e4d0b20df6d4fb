"""What featurizers and learners share: a name, a version, settings and learnt state."""

from typing import Any, ClassVar

from genre_rerank.errors import PluginError


class Component:
    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the output changes, so that older models refuse to run."""
    defaults: ClassVar[dict[str, Any]] = {}
    """Each setting that a method may change, with its default."""

    def __init__(self, **settings: Any) -> None:
        if unknown := sorted(settings.keys() - self.defaults.keys()):
            known = ", ".join(self.defaults) or "none"
            raise PluginError(f"{self.name!r} has no setting {unknown[0]!r}; it has: {known}")
        self.settings: dict[str, Any] = self.defaults | settings
        self.state: dict[str, Any] = {}
        """What `fit` learnt, saved with the model: JSON data and numeric NumPy arrays."""
