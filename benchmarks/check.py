"""How long a whole `mockapi check` takes, and how much processor time it uses: `python benchmarks/check.py [RUNS]`."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import MOCKAPI, table

ROOT = Path(__file__).parent.parent
QUICK = [sys.executable, "-IS", ROOT / "tests/judge/client.py"]
DEPOT = [ROOT / "tests/judge/depot.yaml", "--limit=60/minute", "--read=getAccount", "--write=createOrder"]
PATHS = "PATHS=" + json.dumps({"write": "/orders", "list": "/crates", "stream": "/events"})
CHECKS = {
    "A client that starts at once": ["hosttracker", "--", *QUICK],
    "The same, with streams and OAuth": [
        *(*DEPOT, "--list=listCrates", "--stream=streamEvents"),
        *("--", "env", PATHS, *QUICK, "oauth"),
    ],
    "requests with urllib3's Retry": ["newsfeed", "--", sys.executable, ROOT / "examples/check/requests_retry.py"],
    "The HostTracker Python SDK": ["hosttracker", "--", sys.executable, ROOT / "examples/check/hosttracker_sdk.py"],
}


def processor_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(arguments):
    """The scenarios that ran, the seconds from launch to exit, and the processor seconds of every process."""
    with TemporaryDirectory() as folder:
        report, used, started = Path(folder, "report.json"), processor_time(), time.perf_counter()
        ran = subprocess.run([MOCKAPI, "check", "--json", report, *arguments], capture_output=True, text=True)
        seconds = time.perf_counter() - started
        scenarios = json.loads(report.read_text())["scenarios"] if report.exists() else []
    if all(it["name"].startswith("plain-") for it in scenarios):
        raise RuntimeError(ran.stdout + ran.stderr)
    return len(scenarios), seconds, processor_time() - used


def rows(runs):
    for name, arguments in CHECKS.items():
        scenarios, seconds, used = map(median, zip(*(measure(arguments) for _ in range(runs)), strict=True))
        yield name, f"{scenarios:.0f}", f"{seconds:.1f}", f"{used:.1f}"


if __name__ == "__main__":
    table(["Client", "Scenarios", "Seconds", "Processor seconds"], rows(int(sys.argv[1]) if sys.argv[1:] else 1))
