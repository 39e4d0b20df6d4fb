"""What an operator relies on: the token, the probes, the metrics and a prompt stop."""

import shutil
import socket
import threading
import time

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from genre_rerank_tools import Classifier, open_index
from genre_rerank_tools.service import monitoring
from tests.support import THREAD, document, store


def test_the_token_guards_all_but_the_probes_and_the_page(serve_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # which has no index
    monkeypatch.setenv("GENRE_RERANK_TOKEN", "sesame\n")
    with serve_command() as (url, _), httpx.Client(base_url=url, timeout=60) as api:
        for path in "/", "/page.css", "/health", "/ready":
            assert api.get(path).status_code == api.head(path).status_code == 200
        for path in "/genres", "/metrics", "/openapi.json":
            assert api.get(path, headers={"authorization": "Bearer no"}).status_code == 401
            assert api.get(path, headers={"authorization": "Bearer sesame"}).status_code == 200


@pytest.fixture
def stalling_engine():
    """It says once that it has no such index, and then never answers again."""

    def answer_once():
        with listener.accept()[0] as connection:
            connection.recv(65536)
            connection.sendall(b"HTTP/1.0 404 Not Found\r\ncontent-type: application/json\r\n\r\n")
            connection.sendall(b'{"error": {"type": "index_not_found_exception"}}')

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_once, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/pages"


def test_sigterm_waits_for_no_stalled_client_or_engine(serve_command, stalling_engine):
    with serve_command("--index", stalling_engine) as (url, process):
        workers = psutil.Process(process.pid).children()
        address = ("127.0.0.1", httpx.URL(url).port)
        with (
            socket.create_connection(address) as stalled,
            socket.create_connection(address) as other,
        ):
            stalled.sendall(b"POST /classify HTTP/1.1\r\nhost: localhost\r\n")
            stalled.sendall(b"content-type: application/json\r\ncontent-length: 99\r\n\r\n{")
            other.sendall(b"GET /search HTTP/1.1\r\nhost: localhost\r\n\r\n")
            deadline = time.monotonic() + 30
            while "requests_in_progress 3" not in httpx.get(f"{url}/metrics").text:
                assert time.monotonic() < deadline
                time.sleep(0.05)
            process.terminate()
            assert process.wait(timeout=15) == 0
        assert "Traceback" not in process.stderr.read()
        assert workers and not any(worker.is_running() for worker in workers)


def readiness(url):
    reply = httpx.get(f"{url}/ready", timeout=60)
    assert reply.status_code == (200 if reply.json()["ready"] else 503)
    return tuple(reply.json().values())


def test_it_is_ready_once_its_index_is_there(serving, target):
    with serving(open_index(target)) as url:
        assert readiness(url) == (False, "ok", "missing")
        store(open_index(target), [document("a", "kettle", "forum")])
        assert readiness(url) == (True, "ok", "ok")


def test_it_is_alive_but_not_ready_while_the_engine_is_down(serving):
    with socket.socket() as silent:  # a port of our own that accepts nothing
        silent.bind(("127.0.0.1", 0))
        with serving(open_index(f"http://127.0.0.1:{silent.getsockname()[1]}/pages")) as url:
            assert readiness(url) == (False, "ok", "failing")
            assert httpx.get(f"{url}/health").json() == {"alive": True}


def test_it_is_not_ready_while_the_engine_stalls(serving, monkeypatch):
    monkeypatch.setattr(monitoring, "CHECK_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as stalled:  # it never answers
        index = open_index(f"http://127.0.0.1:{stalled.getsockname()[1]}/pages")
        with serving(index) as url:
            ready, _, state_of_index = readiness(url)
    assert (ready, state_of_index) == (False, "slow")


def test_it_is_not_ready_once_no_worker_can_start(serving, small_index, small_model, tmp_path):
    model = shutil.copy(small_model, tmp_path / "moved.model")
    others = set(psutil.Process().children())
    with Classifier(model, 1) as classifier, serving(small_index, classifier) as url:
        model.unlink()
        [worker] = set(psutil.Process().children()) - others
        worker.kill()
        worker.wait()
        assert readiness(url) == (False, "failing", "ok")
        assert httpx.post(f"{url}/classify", json={"pages": [{}]}, timeout=60).status_code == 503


def test_metrics_count_requests_and_pages_under_few_labels(serving, small_index):
    with serving(small_index) as url, httpx.Client(base_url=url, timeout=60) as api:
        api.post("/classify", json={"pages": [{"html": THREAD}, {"html": THREAD}, {"html": 1}]})
        for path in "/search?q=secret", "/search?size=x", "/secret-1", "/secret-2":
            api.get(path)
        text = api.get("/metrics").text
    values = {
        (sample.name.removeprefix("genre_rerank_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["requests_total", "/search", "200"] == 1
    assert values["requests_total", "/search", "422"] == 1
    assert values["requests_total", "other", "404"] == 2
    assert values["request_duration_seconds_count", "/search"] == 2
    assert values["pages_classified_total", "forum"] == 2
    assert values["pages_classified_total", "none"] == 1
    assert "secret" not in text
