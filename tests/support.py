"""An app in this process, driven through Flask's test client and the real control client."""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from mockapi.app import create_app
from mockapi.control.client import Server

ROOT = Path(__file__).parent.parent
START = "2030-03-01T09:00:00Z"
START_SECONDS = 1_898_586_000


class InProcess(Server):
    def __init__(self, target, **options):
        super().__init__("http://localhost")
        self.app = create_app(str(target), **options)
        self.http = self.app.test_client(use_cookies=False)

    def exchange(self, method, path, payload):
        response = self.http.open(path, method=method, data=payload)
        return response.status_code, response.data

    def api(self, now=START, **options):
        """A client for a fresh sandbox, frozen at `now`."""
        return Api(self, self.sandbox(now=now, **options))


class Api:
    """Calls the mocked API with a sandbox's token. `token=None` sends none, and still lands in the sandbox."""

    def __init__(self, server, sandbox):
        self.http, self.sandbox, self.clock = server.http, sandbox, sandbox.clock

    def request(self, method, path, *, token=..., headers=None, address="127.0.0.1", port=1, **options):
        token = self.sandbox.token if token is ... else token
        sent = {"X-Mock-Sandbox": self.sandbox.id} | ({"Authorization": f"Bearer {token}"} if token else {})
        peer = {"REMOTE_ADDR": address, "REMOTE_PORT": str(port)}
        return self.http.open(path, method=method, headers=sent | (headers or {}), environ_base=peer, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.request("POST", path, **_body(json), **options)

    def put(self, path, json=None, **options):
        return self.request("PUT", path, **_body(json), **options)

    def patch(self, path, json=None, **options):
        return self.request("PATCH", path, **_body(json), **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def statuses(self, count, path, **options):
        return [self.get(path, **options).status_code for _ in range(count)]


def _body(value):
    return {} if value is None else {"json": value}


@cache
def in_process(target):
    """One app for each built-in profile or unchanging file. Sandboxes keep the tests apart."""
    return InProcess(target)


def write(folder, name, content):
    """Write text, or a value as JSON, and return the path."""
    path = folder / name
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path


def schemathesis(server, config, folder, *options, document="/_mock/openapi.json"):
    """Fails unless a seeded run, with the settings that we ship in `config`, finds nothing. It writes to `folder`."""
    command = [sys.executable, "-m", "schemathesis.cli", "--no-color", "--config-file", str(ROOT / config), "run"]
    command += [server.url + document, "--seed", "1", "--generation-database", "none", *options]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr


def with_packages(project, folder):
    """A copy of a Node project in `folder`, with its packages installed."""
    shutil.copytree(project, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run(
        ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], cwd=folder, check=True
    )
    return folder
