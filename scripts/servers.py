"""Installs and runs real search servers on loopback, for the tests and benchmarks.

    python scripts/servers.py start [NAME...]    # default: all but opensearch-2
    python scripts/servers.py stop [NAME...]

Needs Linux or macOS, and micromamba (https://mamba.readthedocs.io) and openssl on the PATH.
"""

import argparse
import base64
import contextlib
import hashlib
import io
import json
import os
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from pathlib import Path
from typing import Any

VERSIONS = {
    "opensearch-3": "3.5.0",
    "opensearch-2": "2.19.1",
    "elasticsearch-8": "8.19.21",
    "elasticsearch-9": "9.2.4",
    "elasticsearch-secured": "9.2.4",  # with TLS and passwords
}
SHA256 = {
    "opensearch-knn-3.5.0.0": "99fdf3ac9ef95974e276298b83a58532bf21ba13bd5fd96a4b59465b7e613309",
    "elasticsearch-8.19.21": "215d5f3dbf0609a149f6218a9e47b6ae2df34ebbff3c5754e35f15a5e5393c8a",
    "elasticsearch-9.2.4": "af7b81fe31627c7523b2546351cd4e47310faa6a72c8db8dc8f7a191e871cfaf",
}
SECURED = "elasticsearch-secured"
USERS = {  # the least privileges that the docs name
    "reader": "read view_index_metadata",
    "first-run": "read view_index_metadata index manage",
    "rerun": "read view_index_metadata index maintenance",
}
USUAL = [name for name in VERSIONS if name != "opensearch-2"]
MAVEN = "https://repo1.maven.org/maven2/org"
NOBODY = 65534  # the servers refuse to run as root, and this user must be able to reach HOME
HOME = Path(os.environ.get("GENRE_RERANK_SERVERS", f"{tempfile.gettempdir()}/genre-rerank-servers"))
CERTIFICATE, PASSWORD = HOME / SECURED / "config/node.pem", HOME / SECURED / "password"


def running() -> dict[str, str]:
    """The URL of each server that this script started and that answers."""
    urls = {name: (HOME / name / "url").read_text() for name in VERSIONS if _installed(name)}
    return {name: url for name, url in urls.items() if _healthy(url)}


def start(*names: str) -> None:
    launched = {name: _launch(name) for name in names if name not in running()}
    deadline = time.monotonic() + 300
    for name, process in launched.items():
        while name not in running():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{name} did not start:\n{(HOME / name / 'log').read_text()[-3000:]}")
            time.sleep(0.5)


def stop(*names: str) -> None:
    for name in names:
        pid = HOME / name / "pid"
        if name in running():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(int(pid.read_text()), signal.SIGKILL)
        while name in running():
            time.sleep(0.2)


def _installed(name: str) -> bool:
    return (HOME / name / "url").exists()


def _healthy(url: str) -> bool:
    request, context = urllib.request.Request(f"{url}/_cluster/health"), None
    if url.startswith("https"):
        context = ssl.create_default_context(cafile=CERTIFICATE)
        login = base64.b64encode(f"admin:{PASSWORD.read_text()}".encode()).decode()
        request.add_header("Authorization", f"Basic {login}")
    try:
        with urllib.request.urlopen(request, timeout=10, context=context) as reply:
            return bool(json.load(reply)["status"] != "red")
    except OSError:
        return False


def _launch(name: str) -> subprocess.Popen[bytes]:
    product, home = name.split("-")[0], HOME / name
    if not _installed(name):
        shutil.rmtree(home, ignore_errors=True)
        (_install_opensearch if product == "opensearch" else _install_elasticsearch)(name, home)
        _configure(product, home)
    java = _conda(name if product == "opensearch" else "opensearch-3") / "lib/jvm"
    prefix = "OPENSEARCH" if product == "opensearch" else "ES"
    places = {"HOME": home, "PATH_CONF": home / "config", "TMPDIR": home / "tmp", "JAVA_HOME": java}
    environment = {f"{prefix}_{key}": str(place) for key, place in places.items()}
    environment |= {"PATH": os.defpath, f"{prefix}_JAVA_OPTS": "-Xms1g -Xmx1g"}
    user = NOBODY if os.geteuid() == 0 else None
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            ["bash", home / "bin" / product],
            env=environment,
            cwd=home,
            user=user,
            group=user,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    (home / "pid").write_text(str(process.pid))
    return process


def _conda(name: str) -> Path:
    """An environment with that OpenSearch and a JDK."""
    prefix = HOME / f"{name}-conda"
    if not (prefix / "libexec/opensearch").exists():
        java = 21 if name == "opensearch-2" else 25  # 2.x needs the security manager
        packages = f"opensearch={VERSIONS[name]}", f"openjdk={java}"
        create = ["micromamba", "create", "-qy", "-c", "conda-forge", "-p", str(prefix), *packages]
        subprocess.run(create, check=True)
    return prefix


def _install_opensearch(name: str, home: Path) -> None:
    package = _conda(name) / "libexec/opensearch"
    (home / "config").mkdir(parents=True)
    shutil.copy(package / "config/log4j2.properties", home / "config")
    for part in "bin", "lib", "modules", "agent":
        (home / part).symlink_to(package / part)
    agent = "-javaagent:agent/opensearch-agent.jar" if (package / "agent").exists() else ""
    (home / "config/jvm.options").write_text(agent or "18-:-Djava.security.manager=allow")
    if name == "opensearch-3":  # its `lucene` engine needs no native library
        _unpack("opensearch/plugin", "opensearch-knn", f"{VERSIONS[name]}.0", home / "plugins/knn")


def _install_elasticsearch(name: str, home: Path) -> None:
    version = VERSIONS[name]
    _unpack("elasticsearch/distribution/integ-test-zip", "elasticsearch", version, HOME)
    (HOME / f"elasticsearch-{version}").rename(home)
    for script in (home / "bin").iterdir():
        script.chmod(0o755)


def _unpack(group: str, artifact: str, version: str, folder: Path) -> None:
    name = f"{artifact}-{version}"
    with urllib.request.urlopen(f"{MAVEN}/{group}/{artifact}/{version}/{name}.zip") as reply:
        download = reply.read()
    if hashlib.sha256(download).hexdigest() != SHA256[name]:
        sys.exit(f"the download of {name} has the wrong checksum")
    zipfile.ZipFile(io.BytesIO(download)).extractall(folder)


def _configure(product: str, home: Path) -> None:
    for part in "data", "logs", "tmp", "plugins":
        (home / part).mkdir(exist_ok=True)
    port = _free_port()
    settings: dict[str, Any] = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": _free_port(),
        "cluster.routing.allocation.disk.threshold_enabled": False,
    }
    if product == "elasticsearch":
        settings["xpack.security.enabled"] = False
    if home.name == SECURED:
        settings |= _secure(home)
    (home / f"config/{product}.yml").write_text(json.dumps(settings, indent=2))
    if os.geteuid() == 0:
        for path in home, *home.rglob("*"):
            os.chown(path, NOBODY, NOBODY, follow_symlinks=False)
    (home / "url").write_text(f"http{'s' * (home.name == SECURED)}://127.0.0.1:{port}")


def _secure(home: Path) -> dict[str, Any]:
    """A certificate of its own, and `admin` and the `USERS`, with one new password."""
    request = "req -x509 -newkey rsa:2048 -nodes -days 365 -keyout node.key -out node.pem"
    subject = "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), *subject.split()]
    subprocess.run(command, cwd=home / "config", check=True, capture_output=True)
    password, salt = secrets.token_hex(12), secrets.token_bytes(32)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, 10_000, 32)
    hashed = b"$".join([b"{PBKDF2}10000", *map(base64.b64encode, (salt, digest))]).decode()
    roles = {
        user: {"indices": [{"names": ["test-*"], "privileges": privileges.split()}]}
        for user, privileges in USERS.items()
    }
    files = {
        "users": [f"{user}:{hashed}" for user in ("admin", *USERS)],
        "users_roles": ["superuser:admin", *(f"{user}:{user}" for user in USERS)],
        "roles.yml": [f"{user}: {json.dumps(role)}" for user, role in roles.items()],
    }
    for file, lines in files.items():
        (home / "config" / file).write_text("\n".join(lines))
    PASSWORD.write_text(password)
    return {
        "xpack.security.enabled": True,
        "xpack.security.http.ssl": {"enabled": True, "key": "node.key", "certificate": "node.pem"},
    }


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("names", nargs="*", help=", ".join(VERSIONS))
    arguments = parser.parse_args()
    if arguments.action == "start":
        start(*(arguments.names or USUAL))
    else:
        stop(*(arguments.names or VERSIONS))
    for server, address in running().items():
        print(server, address)
