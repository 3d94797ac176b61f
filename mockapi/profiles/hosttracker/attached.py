"""What a monitor's sub-checks found: blocklists, the certificate, the domain and Web Risk. Nothing is looked up."""

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, reference, store
from mockapi.profiles.hosttracker.problems import invalid
from mockapi.profiles.hosttracker.store import DAY, Moment
from mockapi.sandbox.records import Record

NOT_RUN: Record = {"dnsbl": {}, "sslExp": {"revoked": False}, "domainExp": {"sharedDomain": True}, "webRisk": {}}
"""The vendor's prose has null here, which its Python SDK cannot parse."""
TERMS = {"sslExp": 90 * DAY, "domainExp": 365 * DAY}
RENEWED_AHEAD = 30 * DAY


def _runs(monitor: Record, kind: str) -> bool:
    setting = monitor["attached"].get(kind, monitor["settings"].get("attached", {}).get(kind, False))
    is_on = setting.get("enabled", True) if isinstance(setting, dict) else setting
    return bool(
        is_on or monitor["type"] == kind or kind in monitor["expiries"] or (kind == "dnsbl" and monitor["listings"])
    )


def expiry(moment: Moment, monitor: Record, kind: str) -> int:
    """It is always renewed in time, unless a test has fired the event that says otherwise."""
    renewed = store.seconds(moment) - (store.seconds(moment) - monitor["created"]) % (TERMS[kind] - RENEWED_AHEAD)
    return int(monitor["expiries"].get(kind, renewed + TERMS[kind]))


def own_expiry(moment: Moment, monitor: Record) -> Record:
    """For a monitor whose own type watches one."""
    kind = monitor["type"]
    expires = expiry(moment, monitor, kind)
    return {"expirationDate": expires} | ({"certNotBefore": expires - TERMS[kind]} if kind == "sslExp" else {})


def findings(moment: Moment, monitor: Record) -> Record:
    now, host = store.seconds(moment), reference.host_of(monitor["url"])
    certificate, domain = (expiry(moment, monitor, it) for it in TERMS)
    listed = [{"name": it, "ttlSec": 3600, "weight": 1, "muted": it in monitor["muted"]} for it in monitor["listings"]]
    issued = certificate - TERMS["sslExp"]
    found: Record = {
        "dnsbl": {"listings": listed, "targetIp": reference.addresses_of(host)[0]["ip"]},
        "sslExp": {"notAfter": certificate, "notBefore": issued, "daysLeft": (certificate - now) // DAY},
        "domainExp": {"expiresAt": domain, "daysLeft": (domain - now) // DAY, "domain": host},
        "webRisk": {"verdict": "clean", "threats": []},
    }
    for kind, block in found.items():
        block["checkedAt"] = now - (now - monitor["created"]) % reference.MONITOR_TYPES[kind].floor
    return {kind: blank | found[kind] if _runs(monitor, kind) else blank for kind, blank in NOT_RUN.items()}


def mute(call: Call) -> Record:
    monitor, named = store.in_path(call, "monitor"), call.body["listings"]
    if not _runs(monitor, "dnsbl"):
        raise invalid("/listings", "This monitor has no blocklist check. Attach `dnsbl` first.", "not_attached")
    muted = {*monitor["muted"], *named} if call.body.get("muted", True) else set(monitor["muted"]) - set(named)
    return findings(call, store.save(call, "monitor", monitor | {"muted": sorted(muted)}))


HANDLERS: dict[str, Handler] = {
    "getMonitorAttached": lambda call: listing.masked(call, findings(call, store.in_path(call, "monitor"))),
    "muteMonitorDnsbl": mute,
}
