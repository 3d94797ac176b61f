import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest
import requests
from hosttracker import HostTracker, HostTrackerError

from mockapi.control.client import Server
from tests.support import START, write

pytestmark = pytest.mark.external

NOTES = {
    "openapi": "3.1.0",
    "info": {"title": "Notes", "version": "1"},
    "paths": {"/ping": {"get": {"operationId": "ping", "responses": {"204": {"description": "Alive."}}}}},
}


@pytest.fixture
def mount(tmp_path):
    """A folder that the image's user can read, as it can a checkout."""
    tmp_path.chmod(0o755)
    return tmp_path


def test_it_listens_on_all_of_its_interfaces_unless_told_otherwise(image):
    assert "MOCKAPI_HOST=0.0.0.0" in image.config["Env"]
    assert list(image.config["ExposedPorts"]) == ["8000/tcp"]


def test_it_holds_bytecode_and_no_build_tools_or_sources(image):
    files = image.run("find", "/opt", "-type", "f").splitlines()
    sources = {it.removesuffix(".py") for it in files if it.endswith(".py")}
    compiled = {it.replace("/__pycache__", "").rsplit(".", 2)[0] for it in files if it.endswith(".pyc")}
    assert any(it.endswith("/mockapi/app") for it in sources)
    assert sources <= compiled
    assert not [it for it in files if "/pip/" in it or "/hatchling/" in it]
    assert "source" not in image.run("ls", "/").split()


def test_the_sdk_runs_out_of_quota_and_the_clock_clears_it(serve):
    running = serve(plan="trial", now=START)
    with HostTracker("ht_default", base_url=running.url, max_retries=0) as client:
        for _ in range(10):
            client.monitors.list_monitor()
        with pytest.raises(HostTrackerError) as refusal:
            client.monitors.list_monitor()
        assert refusal.value.code == "quota_exceeded"

        Server(running.url).existing().clock.advance(minutes=1)
        assert client.monitors.list_monitor().data


def test_it_is_not_root_and_serves_the_dashboard(serve):
    running = serve()
    assert Path(f"/proc/{running.pid}").stat().st_uid == 10001
    assert "<title>mockapi</title>" in requests.get(f"{running.url}/_mock/").text
    assert requests.get(f"{running.url}/_mock/dashboard/main.js").headers["Content-Type"].startswith("text/javascript")


def test_the_health_check_follows_the_port_and_sigterm_ends_it_within_two_seconds(image, serve):
    running = serve(control_token="secret")
    assert image.healthy(running.settings)

    sandbox = Server(running.url, control_token="secret").existing()
    sandbox.inject(hold=True)
    address = ("127.0.0.1", running.settings["port"])
    with socket.create_connection(address) as held, socket.create_connection(address):  # the second stays idle
        held.sendall(b"GET /account HTTP/1.1\r\nHost: mockapi\r\nAuthorization: Bearer ht_default\r\n\r\n")
        while not sandbox.requests():
            pass
        os.kill(running.pid, signal.SIGTERM)
        assert running.process.wait(timeout=2) == 0
    assert not image.healthy(running.settings)


def test_the_health_check_works_with_tls(image, serve, mount):
    key, certificate = mount / "key.pem", mount / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mockapi -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    key.chmod(0o644)

    running = serve(mount=mount, certfile=certificate.name, keyfile=key.name)
    assert running.url.startswith("https://")
    assert requests.get(f"{running.url}/_mock/health", verify=certificate).status_code == 200
    assert image.healthy(running.settings)


def test_a_mounted_fixture_and_its_document_are_served(serve, mount):
    write(mount, "openapi.json", NOTES)
    write(mount, "mock.yaml", "spec: openapi.json\nlimits: {burst: {allow: 2, per: minute}}\n")
    running = serve(mount=mount, target="mock.yaml", now=START)
    assert [requests.get(f"{running.url}/ping").status_code for _ in range(3)] == [204, 204, 429]


def test_links_name_the_host_that_the_client_used(serve):
    running = serve(target="zactonz", plan="unlimited")

    def get(path):
        return requests.get(running.url + path, headers={"Host": host, "Authorization": "Bearer zk_qr_default"})

    for host in ("mockapi:8000", "localhost:49153"):  # a service name, and a mapped port
        link = get("/qr/enc/?content=hello").json()["data"]["qr"]
        assert link.startswith(f"http://{host}/")
        assert get(link.removeprefix(f"http://{host}")).content.startswith(b"\x89PNG")
        assert get("/_mock/openapi.json").json()["servers"] == [{"url": f"http://{host}"}]
        assert f"http://{host}/" in get("/_mock/sandboxes/default").json()["curl"]
