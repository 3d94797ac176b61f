"""Sending a contact a message, which is only to write it into the notification log."""

from datetime import timedelta
from typing import Any

from mockapi.core.time import to_datetime
from mockapi.profiles.hosttracker import schedule, store
from mockapi.profiles.hosttracker.store import Moment
from mockapi.resources.relations import referring
from mockapi.sandbox.records import Record


def send(moment: Moment, contact: Record, subject: str, body: str, **about: Any) -> Record:
    now, obstacle = store.seconds(moment), _obstacle(moment, contact, "checkNumber" in about)
    attempt = {"at": now, "outcome": "blocked", "note": obstacle} if obstacle else {"at": now, "outcome": "sent"}
    route = {"contactId": contact["id"], "channel": contact["type"]}
    route |= {"gateway": contact["gateway"]} if contact["gateway"] else {}
    text = {"subject": subject, "preview": body[:130], "body": body}
    own = {"id": store.new_id(moment.sandbox), "sentAt": now, "outcome": attempt["outcome"], "attempts": [attempt]}
    return store.save(moment, "notification", own | route | text | about)


def join_latest(moment: Moment, contact: Record, subject: str, body: str) -> bool:
    """Add an alert to one that the contact was sent in the same second, if there is one."""
    sent = moment.sandbox.records["notification"].walk(referring("contactId"), only=contact["id"], descending=True)
    _, latest = next(sent, (None, {}))
    if latest.get("sentAt") != store.seconds(moment) or "checkNumber" not in latest:
        return False
    subject, body = f"{latest['subject']}; {subject}", f"{latest['body']}\n{body}"
    store.save(moment, "notification", latest | {"subject": subject, "preview": body[:130], "body": body})
    return True


def _obstacle(moment: Moment, contact: Record, is_alert: bool) -> str | None:
    if not contact["confirmed"]:
        return "The contact is not confirmed."
    if contact["overlimited"]:
        return "The contact is over the plan's cap."
    if is_alert and (period := contact["activePeriod"]) and not _is_active(moment, period):
        return "The contact's active period is closed."
    return None


def _is_active(moment: Moment, period: Record) -> bool:
    """A period that ends before it starts runs over midnight, and belongs to the day on which it starts."""
    local = to_datetime(moment.now).astimezone(schedule.zone(period.get("timezone", "UTC")))
    time, start, end = f"{local:%H:%M:%S}", f"{period['start']}:00"[:8], f"{period['end']}:00"[:8]
    day = local - timedelta(days=1) if time <= end < start else local
    in_hours = start <= time <= end if start <= end else not end < time < start
    return in_hours and schedule.WEEK_DAYS[day.weekday()] in period.get("days", schedule.WEEK_DAYS)
