"""A HostTracker account of 1,000 monitors, checked every minute: moving its clock a year, and reading that year."""

import json
import time
from statistics import median

from harness import MOCKAPI, running, table

START, YEAR, DAY = 1_893_456_000, 365 * 86_400, 86_400
MONITORS, OUTAGES, ROUNDS = 1000, 100, 5


def ask(server, method, path, body=None, token=None):
    """The answer, and its milliseconds."""
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    started = time.perf_counter()
    server.connection.request(method, path, body and json.dumps(body), headers)
    response = server.connection.getresponse()
    text, took = response.read(), 1000 * (time.perf_counter() - started)
    if response.status >= 300:
        raise RuntimeError(f"{method} {path}: {text}")
    return json.loads(text), took


def one_round(server):
    setup = {"plan": "unlimited", "now": "2030-01-01T00:00:00Z", "records": {"monitors": MONITORS}}
    sandbox, _ = ask(server, "POST", "/_mock/sandboxes", setup)
    own = f"/_mock/sandboxes/{sandbox['id']}"
    ids = [it["id"] for it in ask(server, "GET", f"{own}/records/monitors")[0]["records"]]
    for monitor in ids[:OUTAGES]:
        ask(server, "POST", f"{own}/events", {"event": "monitor.down", "monitor": monitor})
    memory = server.megabytes()
    times = {
        f"Move the clock a year, with {OUTAGES} monitors down": ask(server, "POST", f"{own}/clock", {"advance": YEAR})[
            1
        ]
    }
    grown, everyone = server.megabytes() - memory, {"monitor": ids, "from": START}
    reads = {
        "A page of 50 results of all monitors": ("result", everyone),
        "The same, from half a year ago, with their count": (
            "result",
            everyone | {"to": START + YEAR // 2, "expand": ["count"]},
        ),
        "A page of 50 incidents": ("incident", everyone),
        "The year's uptime of 500 monitors": ("result/summary", everyone | {"limit": 500}),
        "One monitor's year, by day": (
            "result/summary",
            {"monitor": ids[:1], "from": START, "bucket": "day", "limit": 500},
        ),
        "The account's last 30 days, by day": ("result/summary", {"groupBy": "account", "bucket": "day"}),
    }
    for label, (path, query) in reads.items():
        times[label] = ask(server, "POST", f"/monitor/{path}/q", query, sandbox["token"])[1]
    return times, grown


if __name__ == "__main__":
    with running([MOCKAPI, "serve", "--port", "PORT"], ("GET", "/monitor/type", None, {})) as mock:
        rounds, growths = zip(*(one_round(mock) for _ in range(ROUNDS)), strict=True)
    rows = [(label, f"{median(it[label] for it in rounds):.1f} ms") for label in rounds[0]]
    table(
        [f"With {MONITORS:,} monitors", "Median"], [*rows, ("Memory that the year takes", f"{median(growths):.1f} MB")]
    )
