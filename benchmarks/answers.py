"""What open streams weigh, and what varied records and the served document cost."""

import json
import socket
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import MOCKAPI, running, table

from mockapi.answers.variety import Variety
from mockapi.spec import load_document

STREAMS, RECORDS, OPERATIONS = 500, 100_000, (1000, 10_000)
HEALTH = ("GET", "/_mock/health", None, {})
TEXT, TIME = {"type": "string"}, {"type": "string", "format": "date-time"}
MEMBERS = {"id": TEXT, "title": TEXT, "email": TEXT, "status": {"enum": ["open", "done"]}, "price": {"type": "number"}}
TASK = {"type": "object", "properties": MEMBERS | {"created_at": TIME, "updated_at": TIME}}


def document(paths, media_type):
    answer = {"description": "", "content": {media_type: {"schema": {"$ref": "#/components/schemas/Task"}}}}
    items = {path: {"get": {"responses": {"200": answer}}} for path in paths}
    return json.dumps({"openapi": "3.1.0", "paths": items, "components": {"schemas": {"Task": TASK}}})


def open_streams(folder, pace):
    """Each client reads the start of a stream of a million events, and then stops reading."""
    (folder / "api.json").write_text(document(["/events"], "text/event-stream"))
    (folder / "mock.json").write_text(json.dumps({"spec": "api.json", "streams": {"events": 10**6, "pace": pace}}))
    command = [MOCKAPI, "serve", folder / "mock.json", "--port", "PORT", "--quiet"]
    with running(command, HEALTH) as server, ExitStack() as clients:
        before = server.megabytes()
        for _ in range(STREAMS):
            client = clients.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
            client.sendall(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert client.recv(12) == b"HTTP/1.1 200"
        time.sleep(2)
        return f"{STREAMS} open streams, an event every {pace}", f"{server.megabytes() - before:.1f} MB added"


def records():
    schemas = load_document(Path("api.json"), json.loads(document([], ""))).schemas
    started = time.process_time()
    assert sum(1 for _ in Variety(schemas, schemas.named["Task"]).many(RECORDS, 19 * 10**14)) == RECORDS
    return f"{RECORDS:,} varied records of 7 members", f"{time.process_time() - started:.2f} s"


def served(folder, count):
    paths = [f"/things{number // 2}{'/{id}' * (number % 2)}" for number in range(count)]
    (folder / "api.json").write_text(document(paths, "application/json"))
    with running([MOCKAPI, "serve", folder / "api.json", "--port", "PORT", "--quiet"], HEALTH) as server:
        started = time.perf_counter()
        assert server.call("GET", "/_mock/openapi.json", None, {}) == 200
        return f"The served document of {count:,} operations", f"{time.perf_counter() - started:.2f} s"


def rows(folder):
    yield open_streams(folder, "250ms")
    yield records()
    yield from (served(folder, it) for it in OPERATIONS)


def main():
    with TemporaryDirectory() as name:
        table(["What", "Cost"], rows(Path(name)))


if __name__ == "__main__":
    main()
