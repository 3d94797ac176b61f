"""The log of what contacts were sent."""

from collections import Counter

from mockapi.answers.behaviour import Handler
from mockapi.core.time import SECOND, format_instant
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, messages, monitor_reads, store
from mockapi.profiles.hosttracker.problems import problem
from mockapi.profiles.hosttracker.store import DAY
from mockapi.profiles.hosttracker.subscriptions import contact_ref
from mockapi.resources import filters
from mockapi.resources.relations import referring
from mockapi.sandbox.records import Record

SHOWN = ("id", "sentAt", "kind", "channel", "gateway", "checkNumber", "subject", "preview", "attempts")
RESEND_SECONDS = 3 * 366 * DAY
FILTERS: dict[str, filters.Filter] = {
    "contact": lambda ids: filters.among(referring("contactId"), map(str.lower, ids)),
    "outcome": filters.one_of("outcome"),
    **listing.between("sentAt"),
}


def _view(call: Call, message: Record) -> Record:
    row = store.pick(message, SHOWN) | {"contact": contact_ref(call, message["contactId"])}
    if message.get("monitorId"):
        row["monitor"] = monitor_reads.embedded(call, store.find(call, "monitor", message["monitorId"]))
    return row


def _walk(call: Call, params: Record) -> filters.Walk:
    return filters.walker(call.sandbox.records["notification"], listing.conditions_of(FILTERS, params), descending=True)


def list_notifications(call: Call) -> Record:
    own = {"contact": [store.in_path(call, "contact")["id"]]} if "id" in call.params else {}
    return listing.envelope(call, _walk(call, call.params | own), lambda it: _view(call, it))


def get_notification(call: Call) -> Record:
    message = store.in_path(call, "notification")
    return listing.masked(call, _view(call, message) | {"body": message["body"]})


def summarise(call: Call) -> Record:
    start, end = listing.window(call, 30 * DAY)
    log = _walk(call, call.params | {"from": start, "to": end})(None)
    cells = Counter((it["sentAt"] - it["sentAt"] % DAY, it["contactId"], it["outcome"]) for _, it in log)
    rows = [
        ((day, contact, outcome), {"contact": contact_ref(call, contact), "outcome": outcome, "day": day, "count": n})
        for (day, contact, outcome), n in sorted(cells.items())
    ]
    return listing.envelope(call, listing.ascending(rows))


def resend(call: Call) -> Record:
    at, frequency, now = call.body["at"], call.body["frequency"], store.seconds(call)
    if not now - RESEND_SECONDS <= at <= now:
        bounds = {"value": at, "min": max(0, now - RESEND_SECONDS), "max": now}
        raise problem("invalid_range", "`at` must be within the last three years.", "/at", **bounds)
    subject = f"Your {frequency} report"
    body = f"{subject}, for the period that holds {format_instant(at * SECOND)}."
    for contact in dict.fromkeys(it["contactId"] for it in call.sandbox.records["report"] if frequency in it["events"]):
        messages.send(call, store.find(call, "contact", contact), subject, body)
    return {"accepted": True, "frequency": frequency, "at": at}


HANDLERS: dict[str, Handler] = {
    "listNotification": list_notifications,
    "listContactNotification": list_notifications,
    "getNotification": get_notification,
    "getNotificationSummary": summarise,
    "resendNotification": resend,
}
