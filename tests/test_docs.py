"""The docs are run, so that they stay true."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from genre_rerank import Registry
from genre_rerank.learning import train
from genre_rerank_tools.cli.main import app
from tests.support import ROOT, lesson, lessons

DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


@pytest.mark.skipif(sys.platform == "win32", reason="the tutorial is written for a POSIX shell")
def test_the_plugin_tutorial(tmp_path):
    rows = ["path,genre"]
    for example in lessons():
        (tmp_path / f"{example.page.id}.html").write_text(example.page.html)
        rows.append(f"{example.page.id}.html,{example.genres[0]}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    (tmp_path / "buttons.py").write_text(*blocks("plugins.md", "python"))
    # pip installs into a folder of the test's own, and needs no network.
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(f"import site; site.addsitedir({str(site)!r})")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(site),
        "PIP_TARGET": str(site),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
    }
    script = "".join(blocks("plugins.md", "sh"))
    shown = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=environment, text=True)
    assert "2 passed" in shown and re.search(r"featurizer +tone +genre-rerank-tone", shown)
    assert re.search(r"^tone +[+-]0\.\d+", shown, re.M) and "'questions'" in shown


def test_the_examples_of_the_hooks_make_a_model(tmp_path):
    (file := tmp_path / "light.py").write_text("".join(blocks("hooks.md", "python")))
    model = train(lessons(), "light", registry=Registry([file]))
    assert model.classify([lesson("shop", 99).page])[0].genre == "shop"


def test_the_reference_names_every_command_and_option():
    reference = (DOCS / "command-line.md").read_text("utf-8")
    for name, command in get_command(app).commands.items():
        options = [o for parameter in command.params for o in parameter.opts if o.startswith("--")]
        assert [word for word in (name, *options) if f"`{word}" not in reference] == []


def test_links_lead_somewhere():
    for page in ROOT / "README.md", *DOCS.glob("*.md"):
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / (file or page.name)
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
