"""How long a whole `mockapi check` takes, and how much processor time it uses: `python benchmarks/check.py [RUNS]`."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import MOCKAPI

ROOT = Path(__file__).parent.parent
CHECKS = {
    "A client that starts at once": ["hosttracker", "--", sys.executable, "-IS", ROOT / "tests/conduct/client.py"],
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


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 3
    print(f"{f'Median of {runs}':32}{'scenarios':>10}{'seconds':>10}{'of CPU':>10}")
    for name, arguments in CHECKS.items():
        scenarios, seconds, used = map(median, zip(*(measure(arguments) for _ in range(runs)), strict=True))
        print(f"{name:32}{scenarios:10.0f}{seconds:10.1f}{used:10.1f}", flush=True)
