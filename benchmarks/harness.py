"""Starting a server, calling it and weighing it. Everything stays on the loopback address."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile

MOCKAPI = str(Path(sys.executable).with_name("mockapi"))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, and a clone must write it


class Running:
    """`first_200` is the seconds from launch until `call` succeeded."""

    def __init__(self, process, port, started, call):
        self.process, self.port, self.started = process, port, started
        self.url = f"http://127.0.0.1:{port}"
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        while True:
            try:
                status = self.call(*call)
                break
            except OSError, HTTPException:
                self.connection.close()
                if process.poll() is not None or time.perf_counter() - started > 120:
                    raise RuntimeError(f"{process.args[0]} did not start.") from None
                time.sleep(0.002)
        self.first_200 = time.perf_counter() - started
        if status >= 300:
            raise RuntimeError(f"{process.args[0]} answered {status} to {call[:2]}.")

    def call(self, method, path, body, headers):
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        response.read()
        return response.status

    def megabytes(self, measure="Rss"):
        """Summed over the process tree. `Rss` counts a shared page in each process, and `Pss` divides it among them."""
        pids = subprocess.check_output(["pgrep", "-s", str(self.process.pid)], text=True).split()
        reports = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
        return sum(int(re.search(rf"{measure}:\s+(\d+)", it)[1]) for it in reports) / 1024

    def throughput(self, call, seconds):
        """Successful calls a second under `wrk -t1 -c16`."""
        method, path, body, headers = call
        with NamedTemporaryFile("w", suffix=".lua") as script:
            script.write(f'wrk.method = "{method}"\n' + (f"wrk.body = [[{body}]]\n" if body else ""))
            script.writelines(f'wrk.headers["{name}"] = "{value}"\n' for name, value in headers.items())
            script.flush()
            command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "-s", script.name, self.url + path]
            report = subprocess.check_output(command, text=True)
        if "Non-2xx" in report:
            raise RuntimeError(f"{self.process.args[0]} failed some calls:\n{report}")
        return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


@contextmanager
def running(command, call):
    """`command` is a list in which PORT stands for a free port. `call` is (method, path, body, headers)."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [str(port) if word == "PORT" else str(word) for word in command]
    started = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True) as it:
        try:
            yield Running(it, port, started, call)
        finally:
            if it.poll() is None:
                os.killpg(it.pid, signal.SIGKILL)


def table(head, rows):
    print("\n| " + " | ".join(head) + " |\n|" + "---|" * len(head))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
