"""The image, built and run by buildah on a base made here from Debian and conda-forge's Python. It needs no engine."""

import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

import pytest

from tests.support import ROOT


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout.strip()


@dataclass
class Running:
    process: subprocess.Popen
    pid: int
    """The server's own. `process` is buildah."""
    url: str
    settings: dict


class Image:
    def __init__(self, folder):
        self.buildah = ["buildah", "--root", folder / "root", "--runroot", folder / "run", "--storage-driver", "vfs"]
        archive = os.environ.get("BASE_ARCHIVE")  # the output of an earlier mmdebstrap saves a download
        if not archive:
            output("mmdebstrap", "--variant=essential", "bookworm", archive := folder / "base.tar")
        python = ["--prefix", folder / "python", "--relocate-prefix", "/usr/local", "python=3.15"]
        output("micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge", *python)
        base = self("from", "scratch")
        self("add", base, archive, "/")
        self("add", base, folder / "python", "/usr/local")
        trust = "PIP_CERT=/etc/ssl/certs/ca-certificates.crt"
        self("config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", "--env", trust, base)
        self("commit", "--rm", base, "localhost/base")
        certificates = "/etc/ssl/certs:/etc/ssl/certs:ro"  # pip then trusts what this host trusts
        options = ["--isolation=chroot", "--pull=never", "--format=docker", "--volume", certificates]
        self("bud", *options, "--build-arg", "BASE=localhost/base", "--tag", "localhost/mockapi", ROOT)
        self.config = json.loads(self("inspect", "--type=image", "localhost/mockapi"))["Docker"]["config"]
        self.container = self("from", "--pull=never", "localhost/mockapi")

    def __call__(self, *arguments):
        return output(*self.buildah, *arguments)

    def command(self, words, settings=None, mount=None):
        options = [f"--env=MOCKAPI_{name.upper()}={value}" for name, value in (settings or {}).items()]
        options += [f"--volume={mount}:/mock:ro"] if mount else []
        return [*self.buildah, "run", "--isolation=chroot", *options, self.container, "--", *words]

    def run(self, *words):
        return output(*self.command(words))

    def healthy(self, settings):
        kind, *check = self.config["Healthcheck"]["Test"]
        assert kind == "CMD"
        return subprocess.run(self.command(check, settings), capture_output=True).returncode == 0

    @contextmanager
    def serve(self, mount=None, **settings):
        """The image's own command. It shares this host's network, so it is kept to loopback and a free port."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            settings |= {"host": "127.0.0.1", "port": free.getsockname()[1]}
        words = ["sh", "-c", 'echo $$; exec "$@"', "sh", *self.config["Entrypoint"], *self.config["Cmd"]]
        command = self.command(words, settings, mount)
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
            pid = int(process.stdout.readline())
            try:
                banner = process.stdout.readline()
                assert banner, "The server did not start."
                yield Running(process, pid, banner.split()[-1], settings)
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGTERM)
                process.communicate()


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    try:
        yield Image(folder)
    finally:
        subprocess.run(["rm", "-rf", folder])  # each layer is a whole copy of the base


@pytest.fixture
def serve(image):
    with ExitStack() as servers:
        yield lambda **settings: servers.enter_context(image.serve(**settings))
