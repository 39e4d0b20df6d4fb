"""Finds featurizers, learners and methods by name."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypeAlias, cast

import pluggy

from genre_rerank.errors import PluginError, describe
from genre_rerank.plugin_api import hooks
from genre_rerank.plugin_api.featurizer import Featurizer
from genre_rerank.plugin_api.inferrer import Inferrer
from genre_rerank.plugin_api.learner import Learner
from genre_rerank.plugin_api.method import Method

PLUGIN_FILES_VARIABLE = "GENRE_RERANK_PLUGINS"
DISTRIBUTION = "genre-rerank"

Kind: TypeAlias = Literal["featurizer", "learner", "method", "inferrer"]
_BASES: dict[Kind, type] = {
    "featurizer": Featurizer,
    "learner": Learner,
    "method": Method,
    "inferrer": Inferrer,
}


@dataclass(frozen=True)
class Registration:
    kind: Kind
    name: str
    origin: str
    item: Any


class Registry:
    """The built-in plugins, the installed ones, and any given as modules or `.py` files.

    `plugins` defaults to the files named in `GENRE_RERANK_PLUGINS`. Plugins that are not built in
    are imported only when a name is not found among those that are, so they can neither replace
    nor break nor slow a model that does not use them.
    """

    def __init__(self, plugins: Iterable[Any] | None = None, *, installed: bool = True) -> None:
        if plugins is None:
            plugins = filter(None, os.environ.get(PLUGIN_FILES_VARIABLE, "").split(os.pathsep))
        self._manager = pluggy.PluginManager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)
        self._found: list[Registration] = []
        self._problems: list[str] = []
        self._waiting: list[tuple[str, Callable[[], Any]]] = []
        name_of = cache(attrgetter("name"))  # each call would read the package's metadata again
        for point in entry_points(group=hooks.PROJECT):
            origin = name_of(point.dist) if point.dist else point.name
            if origin == DISTRIBUTION:
                self._load(origin, point.load)
            elif installed:
                self._waiting.append((origin, point.load))
        for plugin in plugins:
            self._waiting.append((getattr(plugin, "__name__", str(plugin)), partial(_open, plugin)))

    def featurizer(self, name: str) -> type[Featurizer]:
        return cast(type[Featurizer], self._find("featurizer", name))

    def learner(self, name: str) -> type[Learner]:
        return cast(type[Learner], self._find("learner", name))

    def method(self, name: str) -> Method:
        return cast(Method, self._find("method", name))

    def inferrer(self) -> type[Inferrer] | None:
        """The inferrer that a plugin offers in place of the built-in one, if any does."""
        match [found for found in self.registrations() if found.kind == "inferrer"]:
            case [found]:
                return cast(type[Inferrer], found.item)
            case [first, second, *_]:
                raise PluginError(f"{first.origin} and {second.origin} both offer an inferrer")
        return None

    def registrations(self) -> list[Registration]:
        while self._waiting:
            self._load(*self._waiting.pop(0))
        return self._found

    def problems(self) -> list[str]:
        """A line for each plugin that failed to load or took a name already taken."""
        self.registrations()
        return self._problems

    def _find(self, kind: Kind, name: str) -> Any:
        for found in self._found:
            if (found.kind, found.name, found.origin) == (kind, name, DISTRIBUTION):
                return found.item
        of_kind = [found for found in self.registrations() if found.kind == kind]
        match [found for found in of_kind if found.name == name]:
            case [found]:
                return found.item
            case [first, second, *_]:
                raise PluginError(f"{first.origin} and {second.origin} both offer {kind} {name!r}")
        known = ", ".join(sorted(found.name for found in of_kind))
        hints = "".join(f"; {problem}" for problem in self._problems)
        raise PluginError(f"no plugin offers the {kind} {name!r} (available: {known}){hints}")

    def _load(self, origin: str, load: Callable[[], Any]) -> None:
        try:
            offered = list(self._offered(origin, load()))
        except (Exception, SystemExit) as error:
            self._problems.append(f"plugin {origin} failed to load: {describe(error)}")
            return
        taken = {(found.kind, found.name): found.origin for found in self._found}
        for new in offered:
            if owner := taken.get((new.kind, new.name)):
                self._problems.append(f"{origin} repeats the {new.kind} {new.name!r} of {owner}")
        self._found += offered

    def _offered(self, origin: str, plugin: Any) -> Iterator[Registration]:
        # One plugin at a time, so that a failure is laid at the right door.
        self._manager.register(plugin)
        try:
            self._manager.check_pending()
            if not self._manager.get_hookcallers(plugin):
                raise PluginError("it has no function marked @hookimpl")
            for kind, base in _BASES.items():
                for items in getattr(self._manager.hook, f"register_{kind}s")():
                    for item in items:
                        if not issubclass(type(item) if kind == "method" else item, base):
                            raise PluginError(f"{item!r} is not a {base.__name__}")
                        yield Registration(kind, item.name, origin, item)
        finally:
            self._manager.unregister(plugin)


def _open(plugin: Any) -> Any:
    return import_file(plugin) if isinstance(plugin, str | os.PathLike) else plugin


def import_file(file: str | os.PathLike[str]) -> ModuleType:
    path = Path(file)
    spec = spec_from_file_location(f"genre_rerank_plugin_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise PluginError("it is not a .py file")
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
