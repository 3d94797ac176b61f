"""The `data` of the events that have a shape of their own."""

from mockapi.profiles.hosttracker import history, reference, schedule, store, timeline
from mockapi.profiles.hosttracker.store import DAY, Moment
from mockapi.sandbox.records import Record

MAX_RESULTS = 50


def alert(moment: Moment, name: str, monitor: Record) -> Record:
    """About the monitor's latest outage."""
    now = store.seconds(moment)
    outage = timeline.outages(monitor, now)[-1]
    error = store.pick(history.error(monitor), ("code", "message", "codename"))
    state = "up" if name == "monitor.up" else "down"
    seen: Record = {"state": state, "error": error} if state == "down" else {"state": state}
    witnesses = [] if name == "monitor.repeatedlyDown" else history.locations(outage.closing)
    data = {
        "monitor": store.pick(monitor, ("id", "url", "type")) | {"name": monitor["name"] or monitor["url"]},
        "state": state,
        "occurredAt": now,
        "error": error,
        "recheck": [{"location": it, **seen} for it in witnesses],
    }
    if name == "monitor.down":
        return data | {"checkNumber": outage.numbers[0], "failedAt": outage.start}
    return data | {
        "checkNumber": outage.numbers[-1] + (state == "up"),
        "firstFailedAt": outage.start,
        "lastFailedAt": outage.last_checked,
        "failedChecks": len(outage.numbers),
        "downtimeSec": outage.end - outage.start,
    }


def incident(moment: Moment, name: str, monitor: Record) -> Record:
    outage = timeline.outages(monitor, store.seconds(moment))[-1]
    data = {
        "incidentId": history.incident_id(monitor, outage),
        "monitorId": monitor["id"],
        "start": outage.start,
        "cause": history.error(monitor)["message"],
        "underMaintenance": schedule.covers(moment, monitor["id"], outage.start),
    }
    ending = {"end": outage.end, "durationSec": outage.end - outage.start, "checkCount": len(outage.numbers)}
    return data | ending if name == "incident.closed" else data


def expiring(moment: Moment, name: str, monitor: Record, expires: int) -> Record:
    days, host = (expires - store.seconds(moment)) // DAY, reference.host_of(monitor["url"])
    data = {"monitorId": monitor["id"], "daysLeft": days, "threshold": days}
    if name == "certificate.expiring":
        return data | {"notAfter": expires, "issuer": "Example CA", "endpoint": f"{host}:443"}
    return data | {"expiresAt": expires, "registrar": "Example Registrar", "sharedDomain": host}


def maintenance_ended(moment: Moment, window: Record, opened: int, monitor_ids: list[str]) -> Record:
    now, closes = store.seconds(moment), opened + window["durationSec"]
    data = {"maintenanceId": window["id"], "name": window["name"], "from": opened, "to": closes}
    return data | {"monitorIds": monitor_ids, "endedEarly": now < closes, "endedAt": now}


def confirmed(moment: Moment, contact: Record, via: str) -> Record:
    data = {"contactId": contact["id"], "type": contact["type"], "address": contact["address"] or ""}
    return data | {"confirmedAt": store.seconds(moment), "via": via}


def job(name: str, record: Record) -> Record:
    data = {"jobId": record["id"], "resultsUrl": f"/job/{record['id']}"}
    data |= store.pick(record, ("kind", "state", "summary", "progress"))
    if name == "job.progress":
        return data
    results = [
        {key: it[key] for key in ("index", "itemRef", "status", "entityId") if it.get(key) is not None}
        | ({"error": it["error"].get("code", "")} if "error" in it else {})
        for it in record["results"][:MAX_RESULTS]
    ]
    more = {"results": results, "resultsTruncated": len(record["results"]) > MAX_RESULTS}
    return data | store.pick(record, ("created", "finishedAt")) | more
