"""A sandbox of the profile, whose every answer is held to our document and to the vendor's error models."""

from contextlib import suppress
from functools import cache
from itertools import count
from urllib.parse import urlsplit

from hosttracker import models

from mockapi.engine.profile import load_profile
from mockapi.spec import NoRoute, WrongMethod
from tests.support import START, Api, in_process, write

NOBODY = "00000000-0000-0000-0000-000000000000"
MONTH = 30 * 86_400
PLAIN_HTTP = {"Date", "Content-Type", "Content-Length", "WWW-Authenticate"}
_numbers = count(1)


@cache
def document():
    return load_profile("hosttracker").document


def site(**members):
    return {"type": "http", "url": f"https://{next(_numbers)}.example.com"} | members


def email(**members):
    return {"type": "email", "address": f"{next(_numbers)}@example.com"} | members


def refusal(response):
    return response.status_code, response.json["code"]


def entry(response):
    return response.json["errors"][0]


def extended(folder, **keys):
    return write(folder, "fixture.json", {"extends": "hosttracker", **keys})


class Account(Api):
    def __init__(self, target="hosttracker", now=START, **options):
        server = in_process(target)
        super().__init__(server, server.sandbox(now=now, **options))

    def request(self, method, path, **options):
        response = super().request(method, path, **options)
        with suppress(NoRoute, WrongMethod):
            operation, _ = document().route(method, urlsplit(path).path)
            _check(operation, response)
        return response

    def keyed(self, path, body, key=None):
        return self.post(path, body, headers={"Idempotency-Key": key or f"key-{next(_numbers)}"})

    def create(self, path, body):
        response = self.keyed(path, body)
        assert response.status_code == 201, response.text
        return response.json

    def rows(self, path, member=None):
        response = self.get(path)
        assert response.status_code == 200, response.text
        return [row[member] if member else row for row in response.json["data"]]

    def job(self, path, body):
        """Start a job, and return it as it ends."""
        started = self.keyed(path, body)
        assert started.status_code == 202, started.text
        self.clock.advance(2)
        return self.get(started.headers["Location"]).json

    def fire(self, event, monitor, **members):
        return self.sandbox.send_event(event, monitor=monitor, **members)

    def outage(self, monitor, seconds):
        self.fire("monitor.down", monitor)
        self.clock.advance(seconds)
        self.fire("monitor.up", monitor)

    def walk(self, path):
        rows, cursor = [], ""
        while cursor is not None:
            page = self.get(f"{path}&cursor={cursor}").json
            rows, cursor = rows + page["data"], page["nextCursor"]
        return rows

    def used(self, limit, scope):
        return self.sandbox.usage(limit, scope)[0]["used"]


def _check(operation, response):
    declared = operation.response(response.status_code)
    assert declared, f"{operation} does not declare {response.status_code}: {response.text}"
    assert set(response.headers.keys()) - PLAIN_HTTP <= declared["headers"].keys()
    if response.is_json:
        schema = declared["content"][response.mimetype]["schema"]
        document().schemas.validator(schema, "response").validate(response.json)
    if response.mimetype == "application/problem+json":
        assert response.status_code != 500 or "mockapi itself" not in response.text
        getattr(models, response.json["code"].title().replace("_", "")).from_dict(response.json)
