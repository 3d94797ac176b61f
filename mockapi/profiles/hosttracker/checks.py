"""Instant checks. Nothing is fetched: every location reports that the target is up."""

from functools import partial

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, pace, reference, store
from mockapi.profiles.hosttracker.plan import feature
from mockapi.profiles.hosttracker.problems import invalid, not_found, problem
from mockapi.resources import filters
from mockapi.sandbox.records import Collection, Record

DB_ID = 1
SHOWN = ("id", "dbId", "type", "url", "created", "state", "doneAt")
OPTIONS = {"deviceEmulation": "waterfall", "dnsQuery": "dns"}
"""The one type that takes each."""
PLACE_MEMBERS = {"countries": "country", "states": "region", "cities": "city", "agents": "id", "ips": "ip"}
FILTERS = {"type": filters.one_of("type"), **listing.between("created")}


def _is_in(agent: Record, clauses: list[Record]) -> bool:
    return any(
        all(filters.same_text(PLACE_MEMBERS[name])(values).holds(agent) for name, values in clause.items())
        for clause in clauses
    )


def _agents(body: Record) -> list[Record]:
    agents = [
        agent
        for agent in reference.agents_in(body.get("pools") or [reference.WORLD], "/pools")
        if _is_in(agent, body.get("locations") or [{}]) and not _is_in(agent, body.get("excludeLocations", []))
    ]
    if not agents:
        raise invalid("/locations", "No monitoring location is left. GET /agent lists them.", "empty")
    return agents


def create_check(call: Call) -> Reply:
    body = {"type": "http"} | reference.canonical_type(call.body)
    reference.check_address(body["url"], reference.CHECK_TYPES[body["type"]], "/url", "invalid_url")
    for name, kind in OPTIONS.items():
        if name in body and body["type"] != kind:
            raise problem("invalid_settings", f"Only a {kind} check takes `{name}`.", f"/{name}", reason="not_allowed")
    if body.get("deviceEmulation", reference.DEVICES[0]) not in reference.DEVICES:
        raise problem("unknown_enum_value", "There is no such device.", "/deviceEmulation", allowed=reference.DEVICES)
    own = {"id": store.new_id(call.sandbox), "dbId": DB_ID, "created": store.seconds(call)}
    options = store.pick(body, (*OPTIONS, "strictTls"))
    work = store.pick(body, ("type", "url")) | {"agents": _agents(body), "options": options}
    check = store.save(call, "check", own | work | {"state": "running", "doneAt": None})
    pace.begin(call, check["id"], partial(_finish, call.sandbox.records["check"], check))
    url = f"/check/{DB_ID}/{own['id']}"
    timing = {"retryAfter": pace.RETRY_AFTER, "estimatedDurationSec": feature(call.sandbox, "work_seconds")}
    return Reply.json(own | timing | {"resultUrl": url}, 202, {"Location": url, **pace.WAIT})


def _finish(checks: Collection, check: Record, now: int) -> None:
    checks.put(check["id"], check | {"state": "done", "doneAt": now // SECOND})


def get_check(call: Call) -> Reply:
    check = store.find(call, "check", call.params["id"])
    if call.params["dbId"] != DB_ID:
        raise not_found("check", check["id"])
    pace.poll(call, check["id"])
    row = store.pick(store.in_path(call, "check"), SHOWN)
    running = row["state"] == "running"
    events = [
        {
            "agentId": agent["id"],
            "location": agent["name"],
            "ip": agent["ip"],
            "doneAt": row["doneAt"] if place else check["created"],
            "error": None,
            "metrics": {"responseTime": 80 + 20 * place, **check["options"]},
        }
        for place, agent in enumerate(check["agents"][:1] if running else check["agents"])
    ]
    row |= {"events": events} | ({"retryAfter": pace.RETRY_AFTER} if running else {})
    return Reply.json(listing.masked(call, row), headers=dict(pace.WAIT) if running else None)


def list_checks(call: Call) -> Record:
    walk = filters.walker(call.sandbox.records["check"], listing.conditions_of(FILTERS, call.params), descending=True)
    return listing.envelope(call, walk, lambda check: store.pick(check, SHOWN) | {"up": check["state"] == "done"})


HANDLERS: dict[str, Handler] = {
    "createInstantCheck": create_check,
    "getInstantCheck": get_check,
    "listInstantCheck": list_checks,
}
