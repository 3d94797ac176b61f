"""Time each feature through its own interface, at a usual size and at ten times it.

A call whose time grows between the two columns is paying for records, sandboxes or history that it does not touch.
"""

import json
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import workload
from harness import MOCKAPI, running, table

from mockapi.control.client import Server

NOW = "2030-01-01T00:00:00Z"
USUAL = {"records": 5_000, "sandboxes": 100, "journal": 1_000, "window": 10_000}
HEALTH = ("GET", "/_mock/health", None, {})
serial = count()


class Session:
    """A server that already holds the given number of sandboxes, and one keep-alive connection to it."""

    def __init__(self, server, size):
        self.server, self.control = server, Server(server.url)
        for _ in range(size["sandboxes"]):
            self.control.sandbox()

    def call(self, sandbox, method, path, body=None, *, status=None, token=None):
        headers = {"Authorization": f"Bearer {token or sandbox.token}", "Content-Type": "application/json"}
        headers |= {"Idempotency-Key": str(next(serial))} if body else {}
        self.server.connection.request(method, path, body and json.dumps(body), headers)
        response = self.server.connection.getresponse()
        data = response.read()
        assert response.status == status if status else response.status < 300, (path, response.status, data[:300])
        return data

    def manage(self, sandbox, method, path, body=None):
        return self.call(sandbox, method, f"/_mock/sandboxes/{sandbox.id}{path}", body)


@contextmanager
def session(target, size):
    with running([MOCKAPI, "serve", target, "--port", "PORT", "--quiet"], HEALTH) as server:
        yield Session(server, size)


def timed(action, times=200):
    """The median in milliseconds, after one call that is not counted."""
    taken = []
    for _ in range(times + 1):
        started = time.perf_counter()
        action()
        taken.append(time.perf_counter() - started)
    return median(taken[1:]) * 1000


def monitor():
    return {"type": "http", "url": f"https://example.test/{next(serial)}"}


def hosttracker(size):
    with session("hosttracker", size) as it:
        full = it.control.sandbox(
            plan="unlimited", now=NOW, stock={"operation": "listMonitor", "count": size["records"]}
        )
        page = json.loads(it.call(full, "GET", "/monitor"))
        one, cursor = f"/monitor/{page['data'][0]['id']}", page["nextCursor"]
        for label, path in {
            "GET /account": "/account",
            "GET /account/quota": "/account/quota",
            "one monitor": one,
            "a page of 50": "/monitor",
            "the next page": f"/monitor?cursor={cursor}",
            "a page by name, with a count": "/monitor?sort=name&expand=count",
            "a filter by type that finds none": "/monitor?type=dnsbl",
            "a filter by tag that finds none": "/monitor?tag=absent",
            "a text search that finds none": "/monitor?q=absent",
        }.items():
            yield f"hosttracker: {label}", timed(lambda path=path: it.call(full, "GET", path), 50)
        yield "hosttracker: create a monitor", timed(lambda: it.call(full, "POST", "/monitor", monitor()))
        yield "hosttracker: change a monitor", timed(lambda: it.call(full, "PATCH", one, {"name": str(next(serial))}))

        def bulk_job():
            job = json.loads(it.call(full, "POST", "/monitor/bulk", {"items": [monitor() for _ in range(100)]}))
            while json.loads(it.call(full, "GET", f"/job/{job['jobId']}"))["state"] in ("queued", "running"):
                pass

        yield "hosttracker: a bulk job of 100, to its end", timed(bulk_job, 10)
        spent = it.control.sandbox(from_="spent", now=NOW)
        yield "hosttracker: a 429", timed(lambda: it.call(spent, "GET", "/monitor", status=429))
        yield "hosttracker: a 422", timed(lambda: it.call(full, "POST", "/monitor", {"type": "x"}, status=422))
        for _ in range(size["journal"]):
            it.call(spent, "GET", "/monitor", status=429)
        yield from control(it, spent)


def control(it, busy):
    def create_and_delete():
        made = json.loads(it.call(busy, "POST", "/_mock/sandboxes", {"now": NOW}))
        it.call(busy, "DELETE", f"/_mock/sandboxes/{made['id']}")

    def dashboard():
        it.call(busy, "GET", "/_mock/sandboxes")
        for path in ("", "/usage", "/faults", f"/requests?after={10**6}"):
            it.manage(busy, "GET", path)

    idle = it.control.sandbox(now=NOW)
    yield "control: create a sandbox", timed(lambda: it.call(busy, "POST", "/_mock/sandboxes", {"now": NOW}), 50)
    yield "control: create and delete one", timed(create_and_delete)
    for label, (method, path, body) in {
        "advance the clock": ("POST", "/clock", {"advance": 1}),
        "change the plan": ("PATCH", "/account", {"plan": "trial"}),
        "mint a token": ("POST", "/tokens", {"cap": 1}),
        "set usage": ("POST", "/usage", {"limit": "read_per_minute", "remaining": 1}),
        "inject a fault": ("POST", "/faults", {"error": "rate_limited"}),
        "reset": ("POST", "/reset", None),
    }.items():
        yield f"control: {label}", timed(lambda call=(method, path, body): it.manage(idle, *call), 50)
    yield "control: the last 50 calls", timed(lambda: it.manage(busy, "GET", "/requests?last=50"), 20)
    yield "control: the whole journal", timed(lambda: it.manage(busy, "GET", "/requests"), 3)
    yield "control: the report on a journal of refusals", timed(lambda: it.manage(busy, "GET", "/report"), 3)
    yield "control: one poll of the dashboard", timed(dashboard, 50)


def newsfeed(size):
    with session("newsfeed", size) as it:
        sandbox = it.control.sandbox(plan="unlimited", now=NOW)
        sandbox.clock.advance(days=size["records"] / 10)
        for path in ("brief", "stories", "topics", f"changes?since={NOW}"):
            yield (
                f"newsfeed: {path.partition('?')[0]}",
                timed(lambda path=path: it.call(sandbox, "GET", f"/api/v1/{path}")),
            )


def zactonz(size):
    with session("zactonz", size) as it:
        sandbox = it.control.sandbox(plan="unlimited", now=NOW)
        for _ in range(size["journal"]):
            it.call(sandbox, "GET", f"/domain/dns/?name=host{next(serial)}.example.com")
        for label, product, path in [
            ("a DNS look-up", "domain", "/domain/dns/?name=host{}.example.com"),
            ("a hosted QR code", "qr", "/qr/enc/?content={}"),
            ("an image", "og", "/og/?title={}"),
        ]:
            token = sandbox.tokens[product]
            yield (
                f"zactonz: {label}",
                timed(lambda a=path, b=token: it.call(sandbox, "GET", a.format(next(serial)), token=b)),
            )


def own_document(size):
    document = workload.document()
    created = document["paths"]["/parcels"]["post"]["responses"]["201"]
    parameters = [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]
    document["paths"]["/parcels/{id}"] = {"get": {"parameters": parameters, "responses": {"200": created}}}
    fixture = {
        "spec": "openapi.json",
        "limits": {"sliding": {"allow": 10**6, "per": "day", "window": "sliding"}},
        "collections": {"parcels": {"paging": {"style": "offset"}}},
    }
    with TemporaryDirectory() as folder:
        for name, content in (("openapi.json", document), ("mock.json", fixture)):
            Path(folder, name).write_text(json.dumps(content))
        with session(Path(folder, "mock.json"), size) as it:
            sandbox, parcel = it.control.sandbox(), json.loads(workload.POST[2])
            for number in range(size["window"]):
                made = (
                    it.call(sandbox, "POST", "/parcels", parcel) if number % 2 else it.call(sandbox, "GET", "/parcels")
                )
            for label, call in {
                "create": ("POST", "/parcels", parcel),
                "read": ("GET", f"/parcels/{json.loads(made)['id']}"),
                "a late page": ("GET", f"/parcels?offset={size['records'] - 100}"),
            }.items():
                yield f"own document, sliding window: {label}", timed(lambda call=call: it.call(sandbox, *call))


def commands():
    for words in (["--help"], ["validate", "hosttracker"]):
        command = [MOCKAPI, *words]
        yield f"mockapi {' '.join(words)}", timed(lambda it=command: subprocess.run(it, capture_output=True), 5)
    for target in ("hosttracker", "newsfeed", "zactonz"):
        starts = []
        for _ in range(5):
            with running([MOCKAPI, "serve", target, "--port", "PORT", "--quiet"], HEALTH) as server:
                starts.append((server.first_200 * 1000, server.megabytes()))
        yield f"mockapi serve {target}, to its first answer ({starts[-1][1]:.0f} MB)", median(it for it, _ in starts)


def main():
    sizes = USUAL, {name: 10 * figure for name, figure in USUAL.items()}
    rows = (
        (label, f"{usual:.2f}", f"{large:.2f}")
        for subject in (hosttracker, newsfeed, zactonz, own_document)
        for (label, usual), (_, large) in zip(*(list(subject(size)) for size in sizes), strict=True)
    )
    table(["Call, ms", "Usual", "Ten times"], rows)
    table(["Command", "ms"], ((label, f"{taken:,.0f}") for label, taken in commands()))


if __name__ == "__main__":
    main()
