"""A typed client of the control API, for tests and scripts."""

import json
import os
import select
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from ssl import SSLContext
from typing import Any, Self
from urllib.parse import quote, urlencode

from mockapi.control.connections import Connections
from mockapi.core.finding import Finding

type Match = str | dict[str, Any]
"""An operation's id, or `{operation?, method?, path?, query?, headers?, body?}`."""


class ControlError(Exception):
    """The server refused a control call. The message names the field and the valid choices."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Server:
    """A running mockapi. `control_token` defaults to `MOCKAPI_CONTROL_TOKEN`."""

    def __init__(self, url: str, *, control_token: str | None = None, tls: SSLContext | None = None) -> None:
        self.url = url.rstrip("/")
        secret = control_token or os.environ.get("MOCKAPI_CONTROL_TOKEN")
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {secret}"} if secret else {})
        self._connections = Connections(self.url, headers, tls)

    def sandbox(
        self,
        *,
        plan: str | None = None,
        now: datetime | str | None = None,
        speed: float | None = None,
        seed: int | None = None,
        latency: float | None = None,
        from_: str | None = None,
        **options: Any,
    ) -> Sandbox:
        """Create a sandbox. As a context manager, it is deleted at the end."""
        given = _given(plan=plan, now=now, speed=speed, seed=seed, latency=latency, **{"from": from_} | options)
        return Sandbox(self, self.call("POST", "/sandboxes", given))

    def existing(self, sandbox_id: str = "default") -> Sandbox:
        return Sandbox(self, self.call("GET", f"/sandboxes/{quote(sandbox_id)}"))

    def sandboxes(self) -> list[dict[str, Any]]:
        """The ready-made sandboxes, then the newest others."""
        return list(self.call("GET", "/sandboxes")["sandboxes"])

    def health(self) -> dict[str, Any]:
        return dict(self.call("GET", "/health"))

    def document(self) -> dict[str, Any]:
        """The mocked API's OpenAPI document, as it is served."""
        return dict(self.call("GET", "/openapi.json"))

    def control_document(self) -> dict[str, Any]:
        return dict(self.call("GET", "/control.json"))

    def fixture_schema(self) -> dict[str, Any]:
        return dict(self.call("GET", "/fixture.json"))

    def profile(self) -> dict[str, Any]:
        """The mocked API's title, plans, errors, scopes and operations."""
        return dict(self.call("GET", "/profile"))

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Any control call. `path` is what follows `/_mock`."""
        payload = None if body is None else json.dumps(body, default=_instant).encode()
        status, answer = self.exchange(method, f"/_mock{path}", payload)
        if status >= 300:
            is_problem = answer.startswith(b'{"title"')
            raise ControlError(status, json.loads(answer)["detail"] if is_problem else f"{self.url} answered {status}.")
        return json.loads(answer) if answer else None

    def exchange(self, method: str, path: str, payload: bytes | None) -> tuple[int, bytes]:
        return self._connections.exchange(method, path, payload)


class Clock:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def now(self) -> datetime:
        return datetime.fromisoformat(self._sandbox.call("GET", "/clock")["now"])

    def advance(self, seconds: float = 0, *, minutes: float = 0, hours: float = 0, days: float = 0) -> datetime:
        return self.change(advance=timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds).total_seconds())

    def set(self, now: datetime | str) -> datetime:
        return self.change(now=now)

    def run(self, speed: float = 1) -> datetime:
        return self.change(speed=speed)

    def freeze(self) -> datetime:
        return self.change(speed=0)

    def change(self, **members: Any) -> datetime:
        return datetime.fromisoformat(self._sandbox.call("POST", "/clock", members)["now"])


class Sandbox:
    def __init__(self, server: Server, described: dict[str, Any]) -> None:
        self.server = server
        self.url = server.url
        self.id: str = described["id"]
        self.token: str = described["token"]
        self.tokens: dict[str, str] = described["tokens"]
        self.opened_at: str = described["now"]
        self.clock = Clock(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.delete()

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Any control call on this sandbox. `path` is what follows its own."""
        return self.server.call(method, f"/sandboxes/{quote(self.id)}{path}", body)

    def describe(self) -> dict[str, Any]:
        return dict(self.call("GET", ""))

    def reset(self) -> None:
        self.call("POST", "/reset")

    def delete(self) -> None:
        self.call("DELETE", "")

    def set_plan(self, name: str) -> None:
        self.update_account(plan=name)

    def update_account(self, **members: Any) -> None:
        """`plan`, `soft_overage`, `suspended` or `latency`."""
        self.call("PATCH", "/account", members)

    def mint_token(
        self,
        *,
        scopes: list[str] | None = None,
        cap: int | None = None,
        expires_at: datetime | str | None = None,
        **options: Any,
    ) -> str:
        return str(
            self.call("POST", "/tokens", _given(scopes=scopes, cap=cap, expires_at=expires_at, **options))["token"]
        )

    def list_tokens(self) -> list[dict[str, Any]]:
        """The sandbox's own and those that OAuth has issued, each with its `kind` and `state`."""
        return list(self.call("GET", "/tokens")["tokens"])

    def expire_tokens(self, **which: Any) -> list[dict[str, Any]]:
        """The access tokens, unless `kinds` or `token` picks others. `after` lets so many more calls through."""
        return list(self.call("POST", "/tokens/expire", which)["tokens"])

    def revoke_tokens(self, **which: Any) -> list[dict[str, Any]]:
        return list(self.call("POST", "/tokens/revoke", which)["tokens"])

    def usage(self, limit: str | None = None, scope: str | None = None) -> list[dict[str, Any]]:
        counters = self.call("GET", "/usage")["counters"]
        return [it for it in counters if limit in (None, it["limit"]) and scope in (None, it["scope"])]

    def caps(self) -> list[dict[str, Any]]:
        return list(self.call("GET", "/usage")["caps"])

    def set_usage(
        self,
        limit: str,
        *,
        remaining: int,
        scope: str | None = None,
        token: str | None = None,
        resets_in: float | None = None,
        **options: Any,
    ) -> None:
        given = _given(scope=scope, token=token, resets_in=resets_in, **options)
        self.call("POST", "/usage", {"limit": limit, "remaining": remaining} | given)

    def inject(self, error: str | None = None, **options: Any) -> None:
        """`options` are the members of a fault. There `None` has a meaning, as in `retry_after=None`."""
        match = {"match": _whole(options["match"])} if "match" in options else {}
        self.call("POST", "/faults", _given(error=error) | options | match)

    def faults(self) -> list[dict[str, Any]]:
        """Those that can still strike, each with how many calls it has `struck` and how many answers are `held`."""
        return list(self.call("GET", "/faults")["faults"])

    def release(self) -> None:
        self.call("POST", "/faults/release")

    def clear_faults(self) -> None:
        self.call("DELETE", "/faults")

    def collections(self) -> list[dict[str, Any]]:
        """Each with its `name` and `count`."""
        return list(self.call("GET", "/records")["collections"])

    def records(self, collection: str) -> list[dict[str, Any]]:
        return list(self.call("GET", f"/records/{quote(collection, safe='')}")["records"])

    def set_records(self, collection: str, records: object) -> list[dict[str, Any]]:
        """Replace a collection with a list of records, or with a count of samples."""
        return list(self.call("PUT", f"/records/{quote(collection, safe='')}", records)["records"])

    def stub(self, match: Match, **answer: Any) -> dict[str, Any]:
        """`answer` has the other members of a stub."""
        return dict(self.call("POST", "/stubs", {"match": _whole(match)} | answer))

    def stubs(self) -> list[dict[str, Any]]:
        """Each with its `hits`."""
        return list(self.call("GET", "/stubs")["stubs"])

    def clear_stubs(self) -> None:
        self.call("DELETE", "/stubs")

    def subscribe(self, url: str, *, events: list[str] | None = None, secret: str | None = None) -> dict[str, Any]:
        """Subscribe a receiver to the document's webhooks. Gives its `id` and `secret`."""
        return dict(self.call("POST", "/webhooks", _given(url=url, events=events, secret=secret)))

    def send_event(self, event: str, **members: Any) -> dict[str, Any]:
        """Gives the signed delivery's `headers` and `body`. It also goes to each subscriber."""
        return dict(self.call("POST", "/events", {"event": event} | members))

    def webhooks(self) -> list[dict[str, Any]]:
        """The subscriptions."""
        return list(self.call("GET", "/webhooks")["webhooks"])

    def clear_webhooks(self) -> None:
        self.call("DELETE", "/webhooks")

    def deliveries(self, *, settled: bool = False) -> list[dict[str, Any]]:
        """Attempts run in the background. With `settled`, wait in real time for those that are due."""
        now = self.clock.now() if settled else None
        while True:
            deliveries = list(self.call("GET", "/deliveries")["deliveries"])
            waiting = [it["next_at"] for it in deliveries if it["state"] == "pending"]
            if now is None or all(it and datetime.fromisoformat(it) > now for it in waiting):
                return deliveries
            select.select((), (), (), 0.002)  # a sleep would move the clock

    def drift(self) -> list[dict[str, Any]]:
        """Each way in which the upstream's answers broke the document."""
        return list(self.call("GET", "/drift")["findings"])

    def clear_drift(self) -> None:
        self.call("DELETE", "/drift")

    def requests(self, **filters: str | int) -> list[dict[str, Any]]:
        spelled = {name: json.dumps(it) if isinstance(it, bool) else it for name, it in filters.items()}
        return list(self.call("GET", f"/requests?{urlencode(spelled)}")["requests"])

    def request(self, number: int) -> dict[str, Any]:
        """The journal's entry with this `id`, with the headers and bodies of its `request` and `response`."""
        return dict(self.call("GET", f"/requests/{number}"))

    def timeline(self, last: int = 50) -> str:
        return "\n".join(f"#{entry['id']} {entry['line']}" for entry in self.requests(last=last))

    def assert_called(self, match: Match = "", *, times: int | None = None, **conditions: Any) -> list[dict[str, Any]]:
        """Fails, with the near misses, unless a call matches, or exactly `times` do. Gives the calls that match."""
        __tracebackhide__ = True
        answer = self.call("POST", "/matches", _given(match=_whole(match or {}) | conditions, times=times))
        if answer["failure"]:
            raise AssertionError(answer["failure"])
        return list(answer["requests"])

    def assert_no_drift(self) -> None:
        __tracebackhide__ = True
        drift = self.call("GET", "/drift")
        if not drift["checked"]:
            raise AssertionError("No answer came from an upstream, so none was compared with the document.")
        lines = [
            f"{it['operation']} {it['status']}: {it['message']} (#{it['requests'][0]})" for it in drift["findings"]
        ]
        if lines:
            raise AssertionError("\n".join(["The upstream's answers broke the document.", *lines]))

    def workers(self) -> dict[str, int]:
        """What is known of how many workers make the calls. The time bridge counts them."""
        return {}

    def report(self) -> list[Finding]:
        return list(self.call("GET", f"/report?{urlencode(self.workers())}")["findings"])

    def assert_well_behaved(self, *, expect: str | Iterable[str] = (), strict: bool = False) -> None:
        """`expect` names the rules that the test breaks on purpose. Warnings pass, unless it is `strict`."""
        __tracebackhide__ = True
        asked = self.workers() | {"expect": [expect] if isinstance(expect, str) else list(expect)}
        verdict = self.call("GET", f"/verdict?{urlencode(asked, doseq=True)}{'&strict=true' * strict}")
        if not verdict["passed"]:
            raise AssertionError(verdict["message"])


def _whole(match: Match) -> dict[str, Any]:
    return {"operation": match} if isinstance(match, str) else match


def _instant(value: object) -> str:
    """A date, or a datetime without a zone, is in UTC."""
    if not isinstance(value, date):
        raise TypeError(f"{value!r} cannot be sent as JSON.")
    moment = datetime.fromisoformat(value.isoformat())
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()


def _given(**members: Any) -> dict[str, Any]:
    return {name: value for name, value in members.items() if value is not None}
