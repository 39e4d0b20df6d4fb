import json
import os
import subprocess
import sys
from importlib import import_module

from examples.bulk_ingest import ingest
from genre_rerank_tools import open_index
from tests.support import (
    DEMO,
    PRODUCT_TEXT,
    ROOT,
    THREAD_TEXT,
    json_lines,
    need_module,
    write_json_lines,
)

DOCUMENTS = [{"id": "a", "body": THREAD_TEXT}, {"id": "b", "body": PRODUCT_TEXT}, {"id": "c"}]
EXAMPLES = ROOT / "examples"


def python(*arguments, **options):
    return subprocess.check_output(
        [sys.executable, *map(str, arguments)], text=True, timeout=240, **options
    )


def test_bulk_ingest(server):
    helpers = import_module(
        "opensearchpy.helpers" if server.is_opensearch else "elasticsearch.helpers"
    )
    ingest(server.client(), helpers, server.index, DOCUMENTS)
    server.request("POST", server.index, "_refresh")
    found = open_index(server.target).search("")
    assert (found.total, found.facets) == (3, {"forum": 1, "product": 1})


def test_scrapy_pipeline(tmp_path):
    need_module("scrapy")
    url, out = (DEMO / "thread-cold.html").as_uri(), tmp_path / "out.jsonl"
    python(
        "-m", "scrapy", "runspider", EXAMPLES / "scrapy_pipeline.py", "-a", f"url={url}", "-O", out
    )
    assert json.loads(out.read_text("utf-8"))["page_genre"]["label"] == "forum"


def test_ray_data(tmp_path):
    need_module("ray")
    crawl = write_json_lines(tmp_path / "crawl.jsonl", DOCUMENTS)
    # Without this file in the home folder, Ray asks the cloud metadata services where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    local = os.environ | {
        "HOME": str(tmp_path),
        "RAY_ADDRESS": "local",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this keeps Ray on loopback
    }
    python(EXAMPLES / "ray_data.py", crawl, tmp_path / "out", env=local)
    enriched = [
        line for file in (tmp_path / "out").iterdir() for line in json_lines(file.read_text())
    ]
    assert {e["id"]: e["page_genre"].get("label") for e in enriched} == {
        "a": "forum",
        "b": "product",
        "c": None,
    }
