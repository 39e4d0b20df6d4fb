import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager

import pytest

from genre_rerank_tools import Classifier, open_index
from tests.support import COMMAND, document, need, need_module, store

QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"


@pytest.fixture(scope="session")
def serve_command():
    """Runs `serve`, and gives its address and its process."""

    @contextmanager
    def serve(*options):
        command = [*COMMAND, "serve", "--port", "0", "--workers", "1", *map(str, options)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                announcement = next(line for line in process.stderr if "serving on" in line)
                yield announcement.split()[-1], process
            finally:
                process.terminate()

    return serve


@pytest.fixture(scope="session")
def serving():
    """Serves an open index from a thread, which is far quicker to start, and gives the address."""
    import uvicorn

    from genre_rerank_tools.service.app import create_app

    @contextmanager
    def serve(index, classifier=None, port=0, **options):
        app = create_app(index, classifier or shared, **options)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        with socket.create_server(("127.0.0.1", port)) as listener:
            thread = threading.Thread(target=server.run, args=([listener],))
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            thread.start()
            try:
                yield address
            finally:
                server.should_exit = True
                thread.join()

    with Classifier(workers=1) as shared:
        yield serve


@pytest.fixture(scope="session")
def small_index(tmp_path_factory):
    """Two products that fit the query `kettle` well, and two threads that fit it less."""
    products = [document(f"product-{n}", "kettle kettle steel", "product") for n in range(2)]
    threads = [document(f"thread-{n}", "kettle leaks again", "forum") for n in range(2)]
    return store(open_index(tmp_path_factory.mktemp("small")), products + threads)


@pytest.fixture(scope="module")
def browser():
    need_module("playwright")
    need(chromium := shutil.which("chromium"), "chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
