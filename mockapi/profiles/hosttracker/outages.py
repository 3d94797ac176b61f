"""What follows when a monitor goes down or comes back: its incident's events, and the alerts."""

from collections.abc import Iterator
from functools import partial

from mockapi.core.time import SECOND
from mockapi.profiles.hosttracker import deliveries, history, messages, payloads, schedule, store, timeline
from mockapi.profiles.hosttracker.store import At, Moment
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox

REMINDERS = (3600, 6 * 3600, 24 * 3600)
"""Seconds into an outage. The list ends, so that a long outage schedules no more than a short one."""
WORDS = {"down": "is down", "repeatedlyDown": "is still down", "up": "is up again"}


def take_down(moment: Moment, monitor: Record) -> Record:
    now = store.seconds(moment)
    monitor = _turn(moment, monitor | {"down": True, "alerted": False, "outage": monitor["outage"] + 1})
    announce_incident(moment, "incident.opened", monitor)
    _later(moment, monitor, now + REMINDERS[0], partial(_remind, 0))
    return raise_alarm(moment, monitor)


def bring_up(moment: Moment, monitor: Record) -> Record:
    began, monitor = monitor["since"], _turn(moment, monitor | {"down": False})
    announce_incident(moment, "incident.closed", monitor)
    if monitor["alerted"]:
        _alert(moment, monitor, "up", store.seconds(moment) - began)
    return monitor


def raise_alarm(moment: Moment, monitor: Record) -> Record:
    """Once for each outage, as soon as no maintenance covers it. A contact with an `alertDelay` hears later."""
    if not monitor["down"] or monitor["alerted"] or is_silenced(moment, monitor):
        return monitor
    monitor = store.save(moment, "monitor", monitor | {"alerted": True})
    lasted = store.seconds(moment) - monitor["since"]
    _alert(moment, monitor, "down", lasted)
    for contact in _subscribed(moment, monitor, "down"):
        if (delay := contact["alertDelay"] * 60) > lasted:
            _later(moment, monitor, monitor["since"] + delay, partial(_tell_late, contact["id"]))
    return monitor


def remind(moment: Moment, monitor: Record) -> None:
    if monitor["alerted"]:
        _alert(moment, monitor, "repeatedlyDown", store.seconds(moment) - monitor["since"])


def is_silenced(moment: Moment, monitor: Record) -> bool:
    return schedule.covers(moment, monitor["id"], store.seconds(moment), "alerts")


def announce_incident(moment: Moment, name: str, monitor: Record) -> None:
    deliveries.announce(moment, name, monitor, partial(payloads.incident, moment, name, monitor))


def _turn(moment: Moment, monitor: Record) -> Record:
    now = store.seconds(moment)
    return store.save(moment, "monitor", timeline.follow(monitor | {"since": now, "updated": now}, now))


def _later(moment: Moment, monitor: Record, instant: int, action: partial[None]) -> None:
    """Only if the same outage lasts until then."""
    task = partial(_if_down, moment.sandbox, monitor["id"], monitor["outage"], action)
    moment.sandbox.scheduler.at(instant * SECOND, task)


def _if_down(sandbox: Sandbox, monitor_id: str, outage: int, action: partial[None], due: int) -> None:
    monitor = sandbox.records["monitor"].get(monitor_id)
    if monitor and monitor["down"] and monitor["outage"] == outage:
        action(At(sandbox, due), monitor)


def _remind(step: int, moment: Moment, monitor: Record) -> None:
    remind(moment, monitor)
    if step + 1 < len(REMINDERS):
        _later(moment, monitor, monitor["since"] + REMINDERS[step + 1], partial(_remind, step + 1))


def _tell_late(contact_id: str, moment: Moment, monitor: Record) -> None:
    if is_silenced(moment, monitor):
        now = store.seconds(moment)
        (_, end), *_ = schedule.covered(moment, monitor["id"], now, now + 30 * 86_400, "alerts")
        _later(moment, monitor, end, partial(_tell_late, contact_id))
        return
    for contact in _subscribed(moment, monitor, "down"):
        if contact["id"] == contact_id:
            _tell(moment, contact, monitor, "down")


def _subscribed(moment: Moment, monitor: Record, kind: str) -> Iterator[Record]:
    pairs = store.owned(moment, "alert", "monitorId", monitor["id"])
    return (store.find(moment, "contact", it["contactId"]) for it in pairs if kind in it["events"])


def _alert(moment: Moment, monitor: Record, kind: str, lasted: int) -> None:
    if is_silenced(moment, monitor):
        return
    name = f"monitor.{kind}"
    deliveries.announce(moment, name, monitor, partial(payloads.alert, moment, name, monitor))
    for contact in _subscribed(moment, monitor, kind):
        if contact["alertDelay"] * 60 <= lasted:
            _tell(moment, contact, monitor, kind)


def _tell(moment: Moment, contact: Record, monitor: Record, kind: str) -> None:
    subject = f"{monitor['name'] or monitor['url']} {WORDS[kind]}"
    number = payloads.alert(moment, f"monitor.{kind}", monitor)["checkNumber"]
    body = f"{subject}. Address: {monitor['url']}. Cause: {history.error(monitor)['message']}."
    messages.send(moment, contact, subject, body, kind="alert", monitorId=monitor["id"], checkNumber=number)
