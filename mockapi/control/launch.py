"""Starting a server of one's own on a free port."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ssl import SSLContext
from tempfile import TemporaryFile

from mockapi.control.client import Server


class LaunchError(Exception):
    """The server did not start. The message is what it said."""


@contextmanager
def launch(target: str | os.PathLike[str], *options: str, tls: SSLContext | None = None) -> Iterator[Server]:
    """Run `mockapi serve TARGET OPTIONS` for the length of a block. It also ends if this process is killed."""
    command = [sys.executable, "-P", "-m", "mockapi", "serve", os.fspath(target), "--port", "0", "--quiet", *options]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MOCKAPI_")}
    environment["MOCKAPI_EXIT_WITH"] = str(os.getpid())
    with (
        TemporaryFile("w+") as errors,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            assert process.stdout
            url = re.search(r"https?://\S+$", process.stdout.readline())
            if url is None:
                process.wait()
                errors.seek(0)
                raise LaunchError(errors.read().strip())
            yield Server(url[0], tls=tls)
        finally:
            process.terminate()
            process.communicate()
            errors.seek(0)
            if url and (said := errors.read()) and "Traceback" in said:
                sys.stderr.write(said)
