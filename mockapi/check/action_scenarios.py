"""The scenarios that belong to writes, pages, streams and access tokens."""

from collections.abc import Iterator, Mapping
from typing import Any

from mockapi.check.scenario import WAIT, Fault, Scenario, lasting
from mockapi.engine.profile import Profile
from mockapi.fixture.model import Fixture
from mockapi.limits.limit import Limit
from mockapi.spec import Operation

ODD_PAGES = {
    "empty-page": ("page-empty", "The second page is empty, and has a successor"),
    "empty-last-page": ("page-last-empty", "The last page is empty"),
    "last-absent": ("page-last-absent", "The last page has no cursor"),
    "last-blank": ("page-last-blank", "The last page's cursor is an empty string"),
}


def writes(fixture: Fixture, throttle: Fault) -> Iterator[Scenario]:
    yield Scenario("write-refused", f"The write is refused for {WAIT} s", "write", (throttle,), retry_advised=True)
    shape = fixture.errors["unavailable"]
    about = f"The write is carried out, and answered {shape.status}"
    yield Scenario("write-then-error", about, "write", (lasting(shape, 1) | {"commit": True},))
    about = "The write is carried out, and the connection reset"
    yield Scenario("write-then-reset", about, "write", ({"drop": "reset", "commit": True},), length="short")


def pages(profile: Profile, operation: Operation, throttle: Fault, limits: list[Limit]) -> Iterator[Scenario]:
    about = f"The second page is refused for {WAIT} s"
    yield Scenario("page-refused", about, "list", (throttle | {"nth": 2},), retry_advised=True)
    fault = throttle | {"nth": 2, "times": 10, "retry_after": 0}
    yield Scenario("page-keeps-failing", "The second page is refused ten times", "list", (fault,), length="long")
    fault = {"drop": "truncate", "nth": 2}
    yield Scenario("page-cut-off", "The second page stops halfway", "list", (fault,), length="short")
    if limit := min((it for it in limits if it.report), key=lambda it: it.window.length_at(0), default=None):
        usage = {"limit": limit.name, "remaining": 1, "resets_in": WAIT}
        yield Scenario("page-spends-limit", f"The first page spends {limit.name} for {WAIT} s", "list", usage=usage)
    possible = () if profile.fixture.stateless else profile.behaviour.keeper.odd_pages(operation)
    for oddity, (name, about) in ODD_PAGES.items():
        if oddity in possible:
            yield Scenario(name, about, "list", setup={"odd_pages": oddity}, length="short")


def streams(profile: Profile, operation: Operation) -> Iterator[Scenario]:
    def scenario(name: str, about: str, fault: Fault, **options: Any) -> Scenario:
        options.setdefault("length", "short")
        return Scenario(f"stream-{name}", about, "stream", (fault | {"after_events": 1},), **options)

    yield scenario("cut-between-events", "The connection closes after the first event", {"drop": "close"})
    yield scenario("cut-inside-event", "The connection closes inside the second event", {"drop": "truncate"})
    yield scenario("ends-early", "The stream ends cleanly, before its last event", {"drop": "end"}, needs="end-marker")
    yield scenario("stalls", "Nothing follows the first event", {"hold": True}, length="long")
    # A server-sent event can call itself an error. A line of JSON cannot, so only the API's own clients would know.
    is_labelled = all("event-stream" in it for it in profile.behaviour.answers(operation).stream_types)
    error, excused = {"error": profile.fixture.errors["internal_error"].code}, () if is_labelled else ("false-success",)
    yield scenario("error-event", "The second event is an error", error, only_warns_for=excused)
    yield scenario("broken-event", "The second event is not valid JSON", {"drop": "garble"}, needs="json-events")


def tokens(profile: Profile, operations: Mapping[str, Operation], throttle: Fault) -> Iterator[Scenario]:
    """A list is the best action for these, since a client makes several calls in it without having to retry."""
    fixture, path = profile.fixture, token_path(profile)
    if path is None:
        return
    action = "list" if "list" in operations else next(iter(operations))

    def scenario(name: str, about: str, fault: Fault, **options: Any) -> Scenario:
        options.setdefault("needs", "oauth")
        return Scenario(f"token-{name}", about, action, (fault,), **options)

    about, fault = f"The access token lasts {WAIT} s, and runs out between two calls", throttle
    if action == "list":
        fault = {"delay": WAIT + 0.2}
    yield scenario("expires", about, fault, setup={"token_lifetime": WAIT}, length="long", must_renew_token=True)
    fault = {"error": fixture.errors["unauthorized"].code, "nth": 2 if action == "list" else 1}
    yield scenario("revoked", "The access token is revoked", fault, retry_advised=True, length="short")
    about = "Two access tokens run out, and each refresh token works once"
    if action == "list":
        options: dict[str, Any] = {"setup": {"token_lifetime": 1}, "length": "long"}
        yield scenario("rotates", about, {"delay": 1.1, "times": 2}, needs="refresh-token", **options)
    else:
        fault = {"error": fixture.errors["token_expired"].code, "times": 2}
        yield scenario("rotates", about, fault, needs="refresh-token", length="short")
    about = f"The token endpoint refuses for {WAIT} s"
    yield scenario("throttled", about, throttle | {"match": {"path": path}})


def token_path(profile: Profile) -> str | None:
    endpoint = profile.fixture.provider and profile.fixture.provider.first("Token")
    return endpoint.path if endpoint else None
