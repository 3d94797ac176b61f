"""What follows when a monitor goes down or comes back: its incident's events, and the alerts."""

from collections.abc import Callable, Iterator
from functools import partial

from mockapi.core.time import SECOND
from mockapi.profiles.hosttracker import deliveries, history, messages, payloads, schedule, store, timeline
from mockapi.profiles.hosttracker.store import At, Moment
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox

REMINDERS = (3600, 6 * 3600, 24 * 3600)
"""Seconds into an outage. The list ends, so that a long outage schedules no more than a short one."""
Action = Callable[[Moment, Record], object]
WORDS = {"down": "is down", "repeatedlyDown": "is still down", "up": "is up again"}


def take_down(moment: Moment, monitor: Record) -> Record:
    now = store.seconds(moment)
    monitor = _turn(moment, monitor | {"down": True, "outage": monitor["outage"] + 1})
    announce_incident(moment, "incident.opened", monitor)
    _later(moment, monitor, now + REMINDERS[0], partial(_remind, 0))
    return send_due_alerts(moment, monitor)


def bring_up(moment: Moment, monitor: Record) -> Record:
    monitor = _turn(moment, monitor | {"down": False})
    announce_incident(moment, "incident.closed", monitor)
    return send_due_alerts(moment, monitor)


def send_due_alerts(moment: Moment, monitor: Record) -> Record:
    """Those that are owed, unless maintenance holds them back. A contact with an `alertDelay` hears later."""
    if not (monitor["down"] or monitor["alerted"]) or is_silenced(moment, monitor):
        return monitor
    if not monitor["down"]:
        _follow_up(moment, monitor, "up")
        return store.save(moment, "monitor", monitor | {"alerted": False})
    if not monitor["alerted"]:
        _announce(moment, monitor, "down")
        monitor = monitor | {"alerted": True, "told": []}
    if monitor["told"] is None:
        return monitor
    lasted, waits = store.seconds(moment) - monitor["since"], []
    for contact in _subscribed(moment, monitor, "down"):
        if contact["id"] in monitor["told"]:
            continue
        if (delay := contact["alertDelay"] * 60) > lasted:
            waits.append(delay)
        else:
            _tell(moment, contact, monitor, "down")
            monitor = monitor | {"told": [*monitor["told"], contact["id"]]}
    if waits:
        _later(moment, monitor, monitor["since"] + min(waits), send_due_alerts)
    return store.save(moment, "monitor", monitor)


def remind(moment: Moment, monitor: Record) -> None:
    if monitor["alerted"] and not is_silenced(moment, monitor):
        _follow_up(moment, monitor, "repeatedlyDown")


def is_silenced(moment: Moment, monitor: Record) -> bool:
    return schedule.covers(moment, monitor["id"], store.seconds(moment), "alerts")


def announce_incident(moment: Moment, name: str, monitor: Record) -> None:
    deliveries.announce(moment, name, monitor, partial(payloads.incident, moment, name, monitor))


def _turn(moment: Moment, monitor: Record) -> Record:
    now = store.seconds(moment)
    return store.save(moment, "monitor", timeline.follow(monitor | {"since": now, "updated": now}, now))


def _later(moment: Moment, monitor: Record, instant: int, action: Action) -> None:
    """Only if the same outage lasts until then."""
    task = partial(_if_down, moment.sandbox, monitor["id"], monitor["outage"], action)
    moment.sandbox.scheduler.at(instant * SECOND, task)


def _if_down(sandbox: Sandbox, monitor_id: str, outage: int, action: Action, due: int) -> None:
    monitor = sandbox.records["monitor"].get(monitor_id)
    if monitor and monitor["down"] and monitor["outage"] == outage:
        action(At(sandbox, due), monitor)


def _remind(step: int, moment: Moment, monitor: Record) -> None:
    remind(moment, monitor)
    if step + 1 < len(REMINDERS):
        _later(moment, monitor, monitor["since"] + REMINDERS[step + 1], partial(_remind, step + 1))


def _subscribed(moment: Moment, monitor: Record, kind: str) -> Iterator[Record]:
    pairs = store.owned(moment, "alert", "monitorId", monitor["id"])
    return (store.find(moment, "contact", it["contactId"]) for it in pairs if kind in it["events"])


def _announce(moment: Moment, monitor: Record, kind: str) -> None:
    deliveries.announce(moment, f"monitor.{kind}", monitor, partial(payloads.alert, moment, f"monitor.{kind}", monitor))


def _follow_up(moment: Moment, monitor: Record, kind: str) -> None:
    _announce(moment, monitor, kind)
    outage = timeline.outages(monitor, store.seconds(moment))[-1]
    for contact in _subscribed(moment, monitor, kind):
        if contact["id"] in (monitor["told"] or ()) or contact["alertDelay"] * 60 <= outage.end - outage.start:
            _tell(moment, contact, monitor, kind)


def _tell(moment: Moment, contact: Record, monitor: Record, kind: str) -> None:
    subject = f"{monitor['name'] or monitor['url']} {WORDS[kind]}"
    number = payloads.alert(moment, f"monitor.{kind}", monitor)["checkNumber"]
    body = f"{subject}. Address: {monitor['url']}. Cause: {history.error(monitor)['message']}."
    if not (contact["groupedAlerts"] and messages.join_latest(moment, contact, subject, body)):
        messages.send(moment, contact, subject, body, kind="alert", monitorId=monitor["id"], checkNumber=number)
