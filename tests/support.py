"""Pages, commands and skips that many tests share."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from genre_rerank import Page, Palette, Result
from genre_rerank.learning import Example
from genre_rerank_tools import Document
from genre_rerank_tools.workers.classifier import ModelFacts

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests/fixtures"
DEMO = ROOT / "index_tools/genre_rerank_tools/demo"
THREAD = (DEMO / "thread-green-light.html").read_text(encoding="utf-8")
PRODUCT = (DEMO / "product-charger.html").read_text(encoding="utf-8")
THREAD_TEXT, PRODUCT_TEXT = Page(html=THREAD).text, Page(html=PRODUCT).text
COMMAND = [sys.executable, "-m", "genre_rerank_tools"]
FACTS = ModelFacts(Palette(("Q&A", "forum", "news.local", "product")), "test-model")


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need_module(name):
    need(find_spec(name), f"{name}: pip install -e '.[ci]'")


def cli(*arguments, code=0, **options):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stderr
    return done


def refusal(*arguments, **options):
    """The one line that a command which can do nothing prints."""
    [line] = cli(*arguments, code=2, **options).stderr.splitlines()
    return line


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def lesson(genre, number):
    """A small made-up page whose words and markup both give its genre away."""
    blocks = {
        "forum": "<div class=post><h3>member</h3><p>thanks, anyone know why it fails?</p></div>",
        "shop": "<ul class=item><li><b>add to cart for $5 with free delivery</b></li></ul>",
        "manual": "<pre><code>call the function with a value</code></pre><p>returns a list</p>",
    }
    body = "".join(blocks[each] * (3 + number % 4) for each in genre.split("|"))
    html = f"<title>Page {'abcdefghij'[number % 10] * 3}</title><p>Made up for a test.</p>{body}"
    page = Page(html=html, url=f"https://site{number}.example/{number}", id=f"{genre}-{number}")
    return Example(page, genre.split("|"))


def lessons(*genres, count=12):
    return [
        lesson(genre, n) for genre in genres or ("forum", "shop", "manual") for n in range(count)
    ]


def write_lessons(path, examples):
    records = (
        {"id": e.page.id, "url": e.page.url, "html": e.page.html, "genre": e.genres}
        for e in examples
    )
    return write_json_lines(path, records)


def document(name, text, genre=None, title="", **scores):
    scores = dict.fromkeys(FACTS.palette.genres, 0.0) | (scores or {genre: 1.0})
    result = Result((genre,), scores) if genre else Result(error="too little to judge")
    return Document(name, f"https://example.org/{name}", title, text, result)


def store(index, documents, facts=FACTS):
    assert not any(refused for _, refused in index.write(documents, facts))
    return index
