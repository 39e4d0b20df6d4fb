import os
import uuid
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from genre_rerank import GenreModel
from genre_rerank.learning import train
from genre_rerank_tools import open_index
from scripts import servers
from tests.support import DEMO, ROOT, cli, lessons, need

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

for variable in [name for name in os.environ if name.startswith("GENRE_RERANK_")]:
    del os.environ[variable]  # a developer's own plugins and credentials stay out of the tests

running = cache(servers.running)
SERVERS = sorted({*servers.USUAL, *running()} - {servers.SECURED})


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count:3} {reason}")


@dataclass
class Server:
    """A real server, and the name of an index that is the test's own."""

    name: str
    url: str

    def __post_init__(self):
        self.index = f"test-{uuid.uuid4().hex[:12]}"
        self.target = f"{self.url}/{self.index}"
        self.request = open_index(self.target).connection.request
        self.is_opensearch = self.name.startswith("opensearch")

    def client(self):
        if self.is_opensearch:
            from opensearchpy import OpenSearch

            return OpenSearch(self.url)
        from elasticsearch import Elasticsearch

        return Elasticsearch(self.url)

    def create(self, suffix="", shards=1, **mappings):
        body = {
            "settings": {"number_of_shards": shards, "number_of_replicas": 0},
            "mappings": mappings,
        }
        self.request("PUT", self.index + suffix, body=body)

    def put(self, name, source, suffix="", **parameters):
        self.request(
            "PUT", self.index + suffix, "_doc", name, body=source, refresh="true", **parameters
        )

    def search(self, body):
        return self.request("POST", f"{self.index}*", "_search", body=body)

    def sources(self):
        return {hit["_id"]: hit["_source"] for hit in self.search({"size": 10_000})["hits"]["hits"]}

    def mapping(self):
        return self.request("GET", self.index, "_mapping")[self.index]["mappings"]

    def clean(self):
        for index in self.request("GET", f"{self.index}*", "_mapping"):
            self.request("DELETE", index)


def server_named(name):
    need(name in running(), f"the server {name}: python scripts/servers.py start")
    server = Server(name, running()[name])
    yield server
    server.clean()


@pytest.fixture(params=SERVERS)
def server(request):
    yield from server_named(request.param)


@pytest.fixture
def opensearch():
    """For what needs modules that Elasticsearch's core distribution lacks."""
    yield from server_named("opensearch-3")


@pytest.fixture(params=["embedded", *SERVERS])
def target(request, tmp_path):
    """An unused target on each engine."""
    if request.param == "embedded":
        yield str(tmp_path / "index")
    else:
        yield from (server.target for server in server_named(request.param))


@pytest.fixture(scope="session")
def data():
    folder = Path(ROOT.parent, "shared/data")
    need(folder.is_dir(), "the labelled pages in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def model():
    return GenreModel.load()


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """The file of a model with another palette: forum, manual, shop."""
    path = tmp_path_factory.mktemp("model") / "small.model"
    train(lessons()).save(path)
    return path


@pytest.fixture(scope="session")
def demo_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    cli("index", DEMO / "pages.csv", "--index", folder)
    return folder
