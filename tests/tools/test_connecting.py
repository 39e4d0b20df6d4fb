"""Credentials and certificates, against a real Elasticsearch with security on."""

import base64
import os
import socket
import uuid

import pytest
from elasticsearch import Elasticsearch

from genre_rerank_tools import Credentials, EngineError, open_index
from genre_rerank_tools.enriching import api
from scripts import servers
from tests.support import cli, need, refusal
from tests.tools.enriching.indexes import thread

CA = str(servers.CERTIFICATE)


@pytest.fixture(scope="module")
def admin():
    url = servers.running().get(servers.SECURED)
    need(url, f"the server {servers.SECURED}: python scripts/servers.py start")
    credentials = Credentials(user="admin", password=servers.PASSWORD.read_text(), ca_file=CA)
    return open_index(f"{url}/any", credentials=credentials).connection


@pytest.fixture
def pages(admin):
    name = f"test-{uuid.uuid4().hex[:12]}"
    admin.request("PUT", name, "_doc", "a", body=thread(), refresh="true")
    yield name
    admin.request("DELETE", name)


def test_the_documented_privileges_suffice(admin, pages):
    def run(user, *command, code=0):
        secrets = {"GENRE_RERANK_PASSWORD": servers.PASSWORD.read_text()}
        environment = os.environ | secrets | {"GENRE_RERANK_CA_FILE": CA}
        target = f"{admin.name}/{pages}"
        return cli(*command, "--index", target, "--user", user, env=environment, code=code)

    run("reader", "enrich", "--dry-run")
    assert "403" in run("reader", "enrich", code=2).stderr
    run("first-run", "enrich")
    run("rerun", "enrich", "--force")
    assert "forum 1" in run("reader", "search", "fuse").stdout


def test_an_hourly_run_needs_no_more_privileges_to_grow_the_palette(admin, pages):
    old = {"genre_rerank": {"page_genre": {"format": 1, "genres": ["forum"], "multilabel": False}}}
    admin.request("PUT", pages, "_mapping", body={"_meta": old})
    credentials = Credentials(user="rerun", password=servers.PASSWORD.read_text(), ca_file=CA)
    index = open_index(f"{admin.name}/{pages}", credentials=credentials)
    assert api.enrich(index, workers=1).done == 1 and "product" in index.palette.genres


def test_the_users_own_client_lends_its_credentials_and_its_trust(admin, pages):
    anonymous = Elasticsearch(admin.name, ca_certs=CA)
    client = anonymous.options(basic_auth=("first-run", servers.PASSWORD.read_text()))
    assert api.enrich(open_index(pages, client=client), workers=1).done == 1
    with pytest.raises(EngineError, match="credentials"):
        api.enrich(open_index(pages, client=anonymous))


def test_an_api_key_reaches_the_server_as_one(admin):
    """The core distribution cannot issue keys, so its refusal is all that can be seen."""
    key = base64.b64encode(b"someone:hunter2").decode()
    with pytest.raises(EngineError, match="credentials") as refused:
        open_index(f"{admin.name}/any", credentials=Credentials(key, ca_file=CA)).search("x")
    assert "someone" in refused.value.details and key not in str(refused.value)


def test_certificates_are_verified(admin):
    assert "--ca-file" in refusal("genres", "--index", f"{admin.name}/any")


def test_a_password_works_in_the_url_and_is_never_printed(admin, pages):
    def target(password):
        return f"{admin.name}/{pages}".replace("://", f"://admin:{password}@")

    cli("enrich", "--index", target(servers.PASSWORD.read_text()), "--ca-file", CA)
    message = refusal("genres", "--index", target("hunter2"), "--ca-file", CA)
    assert "credentials" in message and "hunter2" not in message
    for password in "hunter2/x", "hunter2#x", "[hunter2":
        with pytest.raises(EngineError) as refused:
            open_index(target(password), credentials=Credentials(ca_file=CA)).search("x")
        assert "hunter2" not in str(refused.value)


def test_a_cloud_id_names_the_host():
    cloud_id = "name:" + base64.b64encode(b"cloud.example:9243$abc$kibana").decode()
    index = open_index("pages", credentials=Credentials(cloud_id=cloud_id, api_key="secret"))
    assert (index.connection.name, index.index) == ("https://abc.cloud.example:9243", "pages")
    with pytest.raises(EngineError, match="cloud id"):
        open_index("pages", credentials=Credentials(cloud_id="nonsense"))


def test_an_unreachable_server_is_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "cannot reach" in refusal(
            "search", "x", "--index", f"http://127.0.0.1:{closed.getsockname()[1]}/a"
        )
