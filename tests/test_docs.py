"""The docs are run, so that they stay true."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from genre_rerank import Page, Registry
from genre_rerank.learning import train
from genre_rerank_tools.cli.commands import app_with
from genre_rerank_tools.cli.demo import demo
from tests.support import ROOT, lesson, lessons

DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


def commands(page):
    """The lines of a page's terminal sessions that the reader types."""
    return re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.M)


def test_the_readme_shows_what_the_demo_prints(capsys):
    demo()
    [shown] = blocks("../README.md", "text")
    assert capsys.readouterr().out.startswith(shown)


def test_ci_runs_the_readmes_test_command():
    [command] = [block for block in blocks("../README.md", "sh") if "pytest" in block]
    assert command in (ROOT / ".ci/run").read_text("utf-8")


@pytest.mark.parametrize("page", ["python-api.md", "limits.md", "indexing.md"])
def test_each_python_example_prints_the_output_below_it(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if page == "python-api.md":
        demo(Path("genre-index"))
        capsys.readouterr()
    examples, names = blocks(page, "python"), {}
    assert examples
    for code, output in zip(examples, blocks(page, "text"), strict=True):
        exec(code, names)
        assert capsys.readouterr().out == output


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
    script = "\n".join(commands("plugins.md"))
    shown = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=environment, text=True)
    assert "2 passed" in shown and re.search(r"featurizer +tone +genre-rerank-tone", shown)
    assert re.search(r"^tone +[+-]0\.\d+", shown, re.M) and "'questions'" in shown
    assert re.search(r"^manual .*manual-11.html$", shown, re.M)


def test_the_examples_of_the_hooks_make_a_model(tmp_path):
    (file := tmp_path / "light.py").write_text("".join(blocks("hooks.md", "python")))
    model = train(lessons(), "light", registry=Registry([file]))
    assert model.classify([lesson("shop", 99).page])[0].genre == "shop"
    marks = runpy.run_path(str(file))["Marks"]()
    assert marks(Page(text="Why? Who pays $5?")).tolist() == [2, 0, 1, 0]


def test_the_reference_names_every_command_and_option():
    reference = (DOCS / "command-line.md").read_text("utf-8")
    for name, command in get_command(app_with()).commands.items():
        options = [o for parameter in command.params for o in parameter.opts if o.startswith("--")]
        assert [word for word in (name, *options) if f"`{word}" not in reference] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name}" not in readme] == []


def test_links_lead_somewhere():
    broken = []
    for page in *ROOT.glob("*.md"), *DOCS.glob("*.md"):
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / (file or page.name)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name} -> {file}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8").lower(), re.M)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
