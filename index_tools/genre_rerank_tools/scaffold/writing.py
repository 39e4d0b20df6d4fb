"""Writes a new plugin package."""

import re
from pathlib import Path
from string import Template

from genre_rerank import PluginError, Registry

TEMPLATES = Path(__file__).parent


def write_plugin(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z](?:[\w-]*[A-Za-z0-9])?", name, re.ASCII):
        raise PluginError(f"a plugin's name is letters, digits, - and _, not {name!r}")
    if any((r.kind, r.name) == ("featurizer", name) for r in Registry().registrations()):
        raise PluginError(f"there is already a featurizer called {name!r}")
    folder, word = Path(name), name.lower().replace("-", "_")
    if folder.exists():
        raise PluginError(f"{folder} already exists")
    module = f"genre_rerank_{word}_plugin"  # so that it can shadow no other package
    files = {"pyproject": "pyproject.toml", "plugin": f"{module}.py", "test": f"test_{word}.py"}
    folder.mkdir()
    for template, file in files.items():
        text = Template((TEMPLATES / f"{template}.txt").read_text(encoding="utf-8"))
        (folder / file).write_text(text.substitute(name=name, module=module), encoding="utf-8")
    return folder
