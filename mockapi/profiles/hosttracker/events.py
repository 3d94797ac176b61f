"""The events that a test fires. One that names its monitor or contact really happens; any other is only sent."""

from collections.abc import Mapping
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.wording import not_one_of
from mockapi.outbound.events import Event, Subscriber
from mockapi.profiles.hosttracker import (
    contact_rules,
    contacts,
    deliveries,
    jobs,
    messages,
    monitor_reads,
    monitor_rules,
    monitors,
    outages,
    payloads,
    store,
    timeline,
)
from mockapi.profiles.hosttracker.store import DAY, At, Moment
from mockapi.resources.patches import merged_with
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox

ALERTS = ("monitor.down", "monitor.repeatedlyDown", "monitor.up")
ENDINGS = ("monitor.up", "incident.closed")
OUTAGE = (*ALERTS, "incident.opened", "incident.closed")
EXPIRIES = {"certificate.expiring": "sslExp", "domain.expiring": "domainExp"}
OF_MONITORS = (*OUTAGE, *EXPIRIES, "monitor.created", "monitor.updated", "monitor.deleted")
OF_CONTACTS = ("contact.confirmed", "contact.updated")
NAMES = (*OF_MONITORS, *OF_CONTACTS, "maintenance.ended", "job.completed", "job.progress")
MEMBERS = ("event", "data", "tamper", "secret", "monitor", "contact", "webhook")
DAYS_LEFT = 14


def _refusal(field: str, detail: str) -> ApiError:
    return ApiError("invalid_request", detail, field=field)


class Events(deliveries.Sender):
    how_to_subscribe = "Use POST /webhook."
    event_names = NAMES

    def fire(self, sandbox: Sandbox, asked: Mapping[str, Any]) -> tuple[Event, Subscriber | None]:
        name, now, tamper = asked["event"], sandbox.now(), asked.get("tamper")
        _check(asked)
        moment = At(sandbox, now)
        monitor, contact, chosen = (_named(moment, asked, it) for it in ("monitor", "contact", "webhook"))
        subject, hooks = monitor or contact, deliveries.listeners(moment, name, monitor)
        if chosen and name.startswith("job."):
            hooks = [chosen]
        if subject:
            data = _happen(At(sandbox, now, withheld=name), name, subject, asked.get("data") or {})
        else:
            data = made_up(moment, name)
        data, about = merged_with(data, asked.get("data") or {}, False), subject["id"] if subject else None
        signer = chosen or next(reversed(hooks or list(sandbox.records["webhook"])), None)
        if monitor and name in ALERTS and outages.is_silenced(moment, monitor):
            hooks = []
        sent = {it["id"]: deliveries.send(moment, it, name, data, about, tamper) for it in hooks}
        event = sent.get(signer["id"] if signer else "") or deliveries.new_event(moment, name, data, about, tamper)
        return event, deliveries.subscriber_of(signer, now) if signer else None


PUBLISHER = Events()


def _check(asked: Mapping[str, Any]) -> None:
    name = asked["event"]
    if name not in NAMES:
        raise _refusal("event", not_one_of(name, "an event", NAMES))
    for key in asked:
        if key not in MEMBERS:
            raise _refusal(key, not_one_of(key, "a member of an event", MEMBERS))
    for key, names in (("monitor", OF_MONITORS), ("contact", OF_CONTACTS)):
        if key in asked and name not in names:
            raise _refusal(key, f"{name} is not about one {key}.")
    if not isinstance(asked.get("data") or {}, dict):
        raise _refusal("data", "It must be an object, which is merged over the event's own data.")


def _named(moment: Moment, asked: Mapping[str, Any], resource: str) -> Record | None:
    record = moment.sandbox.records[resource].get(str(asked.get(resource)).lower())
    if resource in asked and record is None:
        raise _refusal(resource, f"This account has no {resource} with the id {str(asked[resource])[:80]}.")
    return record


def _happen(moment: Moment, name: str, subject: Record, given: Record) -> Record:
    """Gives the event's data. What is so already is not made so again, and only the event is repeated."""
    if name in OUTAGE:
        return _outage(moment, name, subject)
    if name in EXPIRIES:
        return _expiry(moment, name, subject, given.get("daysLeft", DAYS_LEFT))
    if name == "contact.confirmed":
        contact = subject if subject["confirmed"] else contacts.confirm(moment, subject, "code")
        return payloads.confirmed(moment, contact, "code")
    if name == "contact.updated":
        return contacts.row(subject)
    return monitors.delete(moment, subject) if name == "monitor.deleted" else monitor_reads.configured(moment, subject)


def _outage(moment: Moment, name: str, monitor: Record) -> Record:
    now = store.seconds(moment)
    if monitor["timeline"][-1].state == "paused":
        raise _refusal("monitor", "This monitor is paused, so nothing checks it.")
    if name not in ENDINGS and not monitor["down"]:
        monitor = outages.take_down(moment, monitor)
    elif name in ENDINGS and monitor["down"]:
        monitor = outages.bring_up(moment, monitor)
    elif not timeline.outages(monitor, now):
        monitor = timeline.follow(timeline.follow(monitor | {"down": True}, now) | {"down": False}, now)
    if name == "monitor.repeatedlyDown":
        outages.remind(moment, monitor)
    return (payloads.alert if name in ALERTS else payloads.incident)(moment, name, monitor)


def _expiry(moment: Moment, name: str, monitor: Record, days: Any) -> Record:
    if type(days) is not int or not 0 <= days <= 3650:
        raise _refusal("data.daysLeft", "It must be a whole number of days, from 0 to 3650.")
    expires = store.seconds(moment) + days * DAY
    store.save(moment, "monitor", monitor | {"expiries": monitor["expiries"] | {EXPIRIES[name]: expires}})
    subject = f"The {name.partition('.')[0]} of {monitor['name'] or monitor['url']} expires in {days} days"
    for pair in store.owned(moment, "alert", "monitorId", monitor["id"]):
        contact = store.find(moment, "contact", pair["contactId"])
        messages.send(moment, contact, subject, f"{subject}.", kind="info", monitorId=monitor["id"])
    return payloads.expiring(moment, name, monitor, expires)


def made_up(moment: Moment, name: str) -> Record:
    """An event's data, about records that do not exist."""
    sandbox, now, own = moment.sandbox, store.seconds(moment), store.new_id(moment.sandbox)
    if name.startswith("job."):
        job = {"id": own, "kind": "monitor.bulkCreate", "state": "succeeded", "created": now, "finishedAt": now}
        return payloads.job(name, jobs.tallied(job, [{"index": 0, "status": "created", "entityId": own}]))
    if name == "maintenance.ended":
        return payloads.maintenance_ended(moment, {"id": own, "name": "Example", "durationSec": 3600}, now - 3600, [])
    if name in OF_CONTACTS:
        contact = contact_rules.new_contact(sandbox, {"type": "email", "address": "someone@example.com"}, now)
        return _happen(moment, name, contact | {"confirmed": True}, {})
    monitor = monitor_rules.new_monitor(sandbox, {"type": "http", "name": "Example", "url": "https://example.com"}, now)
    monitor = timeline.follow(monitor | {"down": name in OUTAGE}, now)
    if name in EXPIRIES:
        return payloads.expiring(moment, name, monitor, now + DAYS_LEFT * DAY)
    if name == "monitor.deleted":
        return monitors.remove(moment, monitor)
    if name in OUTAGE:
        monitor = timeline.follow(monitor | {"down": name not in ENDINGS}, now)
        return (payloads.alert if name in ALERTS else payloads.incident)(moment, name, monitor)
    return monitor_reads.configured(moment, monitor)
