"""A command imports only what it needs, and the package's names are there all the same."""

import ast
import subprocess
import sys
from pathlib import Path

import genre_rerank_tools


def test_search_starts_without_the_code_of_other_commands(small_index):
    folder = small_index.name.removeprefix("the index ")
    command = [
        "-X",
        "importtime",
        "-m",
        "genre_rerank_tools",
        "search",
        "kettle",
        "--index",
        folder,
    ]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    assert "4 found" in done.stdout and "tantivy" in done.stderr
    for unwanted in "sklearn", "scipy", "rich", "tools.sources", "tools.enriching", "tenacity":
        assert f"{unwanted}." not in done.stderr


def test_the_names_that_load_lazily_are_those_that_type_checkers_see():
    source = ast.parse(Path(genre_rerank_tools.__file__).read_text(encoding="utf-8"))
    typed = {node.asname for node in ast.walk(source) if isinstance(node, ast.alias)} - {None}
    assert typed == set(genre_rerank_tools.__all__)
    assert all(getattr(genre_rerank_tools, name).__name__ == name for name in typed)
