"""The examples of docs/inference.md are run, and do what the page says."""

import os
import re
import subprocess
import sys

from genre_rerank import PLUGIN_FILES_VARIABLE, Palette, infer, read_glossary
from genre_rerank.glossary import USUAL
from tests.test_docs import DOCS, blocks

EXAMPLE, PLUGIN = blocks("inference.md", "python")


def test_the_first_example(capsys):
    exec(EXAMPLE, {})
    assert [capsys.readouterr().out] == blocks("inference.md", "text")


def test_the_table_of_aliases():
    rows = re.findall(
        r"^\| `(\w+)` \| (`.*`) \|$", (DOCS / "inference.md").read_text("utf-8"), re.M
    )
    shown = {genre: tuple(re.findall(r"`(.+?)`", aliases)) for genre, aliases in rows}
    assert shown == {genre: usual.aliases for genre, usual in USUAL.items() if usual.aliases}


def test_the_glossary(tmp_path):
    (file := tmp_path / "glossary.toml").write_text(*blocks("inference.md", "toml"))
    palette = Palette(("runbook", "job", "guide")).with_glossary(read_glossary(file))
    assert infer("how to restart kafka", palette).genres == ("runbook",)
    assert not infer("flink jobs", palette).genres


def test_the_plugin_replaces_the_inference(tmp_path):
    (file := tmp_path / "codes.py").write_text(PLUGIN)
    script = """
from genre_rerank import Palette, Preference
for query in "error 0x80070005", "printer docs":
    print(*Preference.infer(query, Palette(("forum", "documentation"))).prefer)
"""
    environment = os.environ | {PLUGIN_FILES_VARIABLE: str(file)}
    shown = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert shown.split() == ["forum", "documentation"]
