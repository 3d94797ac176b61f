"""What a filtered page costs among 100,000 records, beside its cost among 1,000. It may be at most twice as much."""

import json
import time
from pathlib import Path
from statistics import median

from harness import MOCKAPI, running, table

from mockapi.control.client import Server

DOCUMENT = Path(__file__).parent.parent / "examples/saas/openapi.yaml"
SIZES, CALLS = (1_000, 100_000), 300
QUERIES = {
    "One value": "status=open",
    "A reference": "project_id=p",
    "Two values, sorted": "status=open&status=done&sort=-points",
    "A range": "min_points=10&max_points=90",
    "A value and a range, sorted": "status=open&created_after=2020-01-01T00:00:00Z&sort=title",
    "A text search": "q=e",
}


def walk(server, token, query):
    """The milliseconds that each page takes. Each has a cursor of its own, so that no answer is a cached one."""
    cursor = None
    for _ in range(CALLS):
        path, started = f"/tasks?limit=10&{query}" + (f"&cursor={cursor}" if cursor else ""), time.perf_counter()
        server.connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
        body = server.connection.getresponse().read()
        yield (time.perf_counter() - started) * 1000
        page = json.loads(body)
        assert page["total"] > 20, query
        cursor = page["next_cursor"]


def main():
    command = [MOCKAPI, "serve", DOCUMENT, "--port", "PORT", "--quiet"]
    with running(command, ("GET", "/_mock/health", None, {})) as server:
        sandboxes = [Server(server.url).sandbox(records={"projects": [{"id": "p"}, {}], "tasks": it}) for it in SIZES]
        server.connection.close()  # it may have been idle for too long
        rows = []
        for name, query in QUERIES.items():
            # The two take turns, so that whatever else the machine is doing slows both alike.
            (_, first), *pairs = zip(*(walk(server, it.token, query) for it in sandboxes), strict=True)
            small, large = map(median, zip(*pairs, strict=True))
            rows.append((name, f"{small:.2f}", f"{large:.2f}", f"{large / small:.2f}", f"{first:.0f}"))
    table(["Filter", "Among 1,000, ms", "Among 100,000, ms", "Ratio", "First use among 100,000, ms"], rows)
    raise SystemExit(any(float(it[3]) > 2 for it in rows))


if __name__ == "__main__":
    main()
