"""Putting monitors and contacts into an account from outside the API: no cap refuses them, and no webhook hears."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.profiles.hosttracker import contact_rules, monitor_rules, plan, reference, store, timeline
from mockapi.profiles.hosttracker.store import At
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
lazy from mockapi.profiles.hosttracker import monitor_reads, problems, schedule, subscriptions

PATTERNS = {
    "monitors": {"type": "http", "name": "Site {}", "url": "https://site-{}.example.org"},
    "contacts": {"type": "email", "address": "team-{}@example.org"},
}
"""For a number in place of a list."""
WIRING = {"contacts", "alertSubscriptions", "reportSubscriptions", "defaultSubscriptions"}


def load(moment: At, written: Mapping[str, Any]) -> None:
    """Subscriptions come last, since a monitor may name a contact that is written after it."""
    made: dict[str, tuple[str, Record, Record]] = {}
    place = ""
    try:
        for name, pattern in PATTERNS.items():
            bodies, make = written.get(name, 0), _monitor if name == "monitors" else _contact
            if not isinstance(bodies, list):
                bodies = [{key: text.format(it + 1) for key, text in pattern.items()} for it in range(int(bodies))]
            for number, body in enumerate(bodies):
                place = f"{name}[{number}]"
                record = store.save(moment, name.removesuffix("s"), make(moment, body))
                if record["id"] in made:
                    raise problems.invalid("/id", f"{made[record['id']][0]} has the same id.")
                made[record["id"]] = place, record, body
        for place, record, body in made.values():
            if WIRING & body.keys():
                _wire(moment, place, record, body)
    except ApiError as error:
        raise ApiError("invalid_request", f"{place}: {error}") from None
    plan.fit_monitors(moment.sandbox, moment.now)
    plan.fit_contacts(moment.sandbox)


def _monitor(moment: At, body: Record) -> Record:
    """One whose id is in use keeps its history."""
    now, state, own = store.seconds(moment), body.get("state"), {"id": body["id"].lower()} if "id" in body else {}
    body = reference.canonical_type(body) | ({"enabled": False} if state == "paused" else {})
    unchanged_since: int = body.get("created", now)
    since: int = body.get("since", now if state == "down" else unchanged_since)
    created: int = body.get("created", since)
    if not created <= since <= now:
        raise problems.invalid("/since", f"`created` may not be after `since`, nor either after the clock's {now}.")
    monitor_rules.check_schedule(body)
    if before := moment.sandbox.records["monitor"].get(own.get("id", "")):
        monitor = monitor_rules.edited(before, body)
        since = now if (state == "down", monitor["enabled"]) != (before["down"], before["enabled"]) else since
    else:
        monitor = monitor_rules.new_monitor(moment.sandbox, body, created) | own
        monitor["timeline"] = monitor["timeline"] if state != "down" or created < since else ()
    monitor |= dict.fromkeys(("down", "alerted"), state == "down")
    monitor |= {"told": None, "since": since, "updated": body.get("updated", since)}
    monitor |= store.pick(body, ["listings"])
    if "expirationDate" in body:
        monitor["expiries"] = {"domainExp" if body["type"] == "domainExp" else "sslExp": body["expirationDate"]}
    return timeline.follow(monitor, now if before else since)


def _contact(moment: At, body: Record) -> Record:
    contact = contact_rules.new_contact(moment.sandbox, body, body.get("created", store.seconds(moment)))
    contact |= {"confirmed": True} | store.pick(body, ("confirmed", "rights", "updated"))
    contact["id"] = str(body.get("id", contact["id"])).lower()
    if before := moment.sandbox.records["contact"].get(contact["id"]):
        contact = before | contact
    if not (contact["address"] or contact.get("pushSubscription")):
        raise problems.invalid("/address", "A contact needs an `address`, or a `pushSubscription`.")
    if "timezone" in (contact["activePeriod"] or ()):
        schedule.zone(contact["activePeriod"]["timezone"])
    return contact


def _wire(moment: At, place: str, record: Record, body: Record) -> None:
    if place.startswith("contacts"):
        subscriptions.wire_contact(moment, record, body)
    else:
        inline = {it["ref"]: store.save(moment, "contact", _contact(moment, it)) for it in body.get("contacts", ())}
        subscriptions.wire_monitor(moment, record, body, inline)


class Shown(MutableMapping[str, Record]):
    """A collection, as the API shows its records."""

    def __init__(self, sandbox: Sandbox, name: str, put: Callable[[Record], None]) -> None:
        self._moment, self._put = At(sandbox, sandbox.clock.now()), put
        self._resource = name.removesuffix("s")
        self._records = sandbox.records[self._resource]

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[str]:
        return iter([it["id"] for it in self._records])

    def __getitem__(self, record_id: str) -> Record:
        if (record := self._records.get(record_id)) is None:
            raise KeyError(record_id)
        if self._resource == "monitor":
            return monitor_reads.configured(self._moment, record)
        return store.pick(record, (*contact_rules.SHOWN, "pushSubscription", "rights"))

    def __setitem__(self, record_id: str, record: Record) -> None:
        self._put(record | {"id": record_id})

    def __delitem__(self, record_id: str) -> None:
        store.remove(self._moment, self._resource, self[record_id])
        load(self._moment, {})

    def clear(self) -> None:
        for record in list(self._records):
            store.remove(self._moment, self._resource, record)
