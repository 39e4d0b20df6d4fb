"""What becomes of a model's classes when its owner renames genres or adds some."""

from collections.abc import Mapping
from dataclasses import replace

from genre_rerank.model.classes import Classes


class Renaming:
    """Whatever is given a name becomes a genre of that name. Genres named alike are merged."""

    def __init__(self, old: Classes, rename: Mapping[str, str]) -> None:
        self._old = old
        spellings = {name.casefold(): name for name in old.palette.names}
        self.changes: dict[str, str] = {}
        for name, new in rename.items():
            new = " ".join(new.split())
            self.changes[old.palette.resolve(name)] = spellings.setdefault(new.casefold(), new)

    def __call__(self, name: str) -> str:
        return self.changes.get(name, name)

    def classes(self, added: Mapping[str, str]) -> Classes:
        """The renamed classes, and the `added` ones, which are given with their genres."""
        old, genres = self._old.palette, {}
        for name in self._old.names:
            is_named = self(name) in self.changes.values()
            genres[self(name)] = self(name) if is_named else self(old.genre_of(name))
        classes = Classes.of({**genres, **added})
        glossary = {self(name): meaning for name, meaning in old.glossary.items()}
        glossary = {name: glossary[name] for name in classes.palette.names if name in glossary}
        return replace(classes, palette=replace(classes.palette, glossary=glossary))
