"""A million calls over 10,000 sandboxes that are created and deleted: no 5xx, and flat memory."""

import json
from collections import Counter

from harness import MOCKAPI, running, table

from mockapi.control.client import Server

SANDBOXES, CALLS_EACH, SAMPLES = 10_000, 100, 10


def visit(server, control, statuses):
    """Reads, writes, bad input and refusals, on a plan small enough to run out."""
    with control.sandbox(plan="business") as sandbox:
        headers = {"Authorization": f"Bearer {sandbox.token}", "Content-Type": "application/json"}
        for number in range(CALLS_EACH // 10):
            monitor = json.dumps({"type": "http", "url": f"https://example.test/{number}"})
            statuses[server.call("POST", "/monitor", monitor, headers | {"Idempotency-Key": str(number)})] += 1
            for path in [*["/monitor"] * 7, "/account", "/monitor?limit=0"]:
                statuses[server.call("GET", path, None, headers)] += 1


def main():
    statuses = Counter()
    with running([MOCKAPI, "serve", "--port", "PORT", "--quiet"], ("GET", "/_mock/health", None, {})) as server:

        def sample():
            for _ in range(SANDBOXES // SAMPLES):
                visit(server, Server(server.url), statuses)
            return f"{statuses.total():,}", f"{server.megabytes():.1f}"

        table(["Calls", "Resident memory, MB"], (sample() for _ in range(SAMPLES)))
    print(f"\nStatuses: {dict(sorted(statuses.items()))}")
    raise SystemExit(max(statuses) >= 500)


if __name__ == "__main__":
    main()
