"""From a request's members to a monitor, with the rules that depend on its type or on the plan."""

from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import reference, store, timeline
from mockapi.profiles.hosttracker.plan import feature
from mockapi.profiles.hosttracker.reference import EVERYWHERE, MONITOR_TYPES, MonitorType
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec.violations import explain
lazy from mockapi.profiles.hosttracker import cron
lazy from mockapi.profiles.hosttracker.problems import from_violations, invalid, problem

DEFAULTS: Record = {
    **dict.fromkeys(("name", "cronSchedule", "slaTarget", "recheck")),
    "url": "",
    "enabled": True,
    "openStat": False,
    "fullLog": False,
}
NO_HISTORY: Record = {
    "timeline": (),
    "down": False,
    "outage": 0,  # how many there have been, so that work which was scheduled for one is not done for the next
    "alerted": False,  # of an outage, and not yet of its end
    "told": None,  # which contacts have heard of it. None for one that a fixture began, of which nobody is to hear
    "comments": {},
    "expiries": {},
    "listings": [],
    "muted": [],
}
CRON_REFUSALS = {
    "unparseable": "`cronSchedule` must have five fields, or six with the second first.",
    "neverFires": "This schedule would never run.",
    "tooFrequent": "A schedule may run once a minute at most.",
}
TARGET_SETTINGS = ("probeUrl", "server", "host")


def default_interval(sandbox: Sandbox, kind: MonitorType) -> int | None:
    """The shortest that both the type and the plan allow, if there is one."""
    sold = (it for it in feature(sandbox, "intervals") if it >= kind.floor)
    return kind.floor if kind.fixed else min(sold, default=None)


def new_monitor(sandbox: Sandbox, body: Record, now: int) -> Record:
    kind = MONITOR_TYPES[body["type"]]
    blank = {
        "id": store.new_id(sandbox),
        "type": body["type"],
        **DEFAULTS,
        "interval": default_interval(sandbox, kind) or kind.floor,
        "locations": None if kind.fixed else _usual_locations(sandbox, kind),
        "tags": [],
        "settings": {},
        "attached": {},
        "overlimited": False,
        "created": now,
        "since": now,
        "updated": now,
        **NO_HISTORY,
    }
    return timeline.follow(edited(blank, body), now)


def _usual_locations(sandbox: Sandbox, kind: MonitorType) -> Record:
    account = sandbox.records["account"].get("own")
    service = "internal" if kind.address is None else "waterfall" if kind.floor > 60 else "net"
    entries = account and account.get("defaultAgentPools", {}).get(service)
    return reference.locations_of(entries) if entries else EVERYWHERE


def edited(before: Record, body: Record) -> Record:
    monitor, kind = before | store.pick(body, DEFAULTS), MONITOR_TYPES[before["type"]]
    if "interval" in body and not kind.fixed:
        monitor["interval"] = body["interval"]
    if "locations" in body and not kind.fixed:
        monitor["locations"] = before["locations"] | body["locations"] if body["locations"] is not None else EVERYWHERE
    tags, removed = (
        [*(body.get("tags", before["tags"]) or ()), *body.get("addTags", ())],
        set(body.get("removeTags", ())),
    )
    monitor["tags"] = [it for it in dict.fromkeys(tags) if it not in removed]
    if "attached" in body:
        sent = {name: it if isinstance(it, dict) else {"enabled": it} for name, it in body["attached"].items()}
        monitor["attached"] = before["attached"] | {name: {"enabled": True} | it for name, it in sent.items()}
    if "settings" in body:
        monitor["settings"] = _merged_settings(before["settings"], body["settings"])
    if not monitor["url"] and kind.address is None:
        monitor["url"] = str(next(iter(store.pick(monitor["settings"], TARGET_SETTINGS).values()), ""))
    return monitor


def _merged_settings(before: Record, sent: Record) -> Record:
    """Rules sent as source text are kept as `assertsText`. The mock counts them, and does not compile them."""
    if sent.keys() & {"asserts", "assertsSource"}:
        before = before | {"asserts": None, "assertsText": None}
    merged = before | sent
    if "assertsSource" in merged:
        merged["assertsText"] = merged.pop("assertsSource")
    return {name: value for name, value in merged.items() if value is not None}


def check(call: Call, monitor: Record, body: Record, is_new: bool) -> None:
    """A change is judged by the members that it sends, so that a downgrade does not make a rename fail."""
    kind = MONITOR_TYPES[monitor["type"]]
    if kind.address and (is_new or "url" in body):
        if "url" not in body:
            raise invalid("/url", f"A monitor of type {monitor['type']} needs `url`.", "required")
        code = "invalid_url" if is_new else "validation_failed"  # the vendor's PATCH does not declare the first
        reference.check_address(body["url"], kind.address, "/url", code)
    if is_new or "interval" in body:
        _check_interval(call, monitor["type"], body.get("interval"))
    for name in ("cronSchedule", "locations") if kind.fixed else ():
        if body.get(name) is not None:
            raise invalid(f"/{name}", f"A monitor of type {monitor['type']} schedules itself, and takes no `{name}`.")
    check_schedule(body)
    if is_new or "settings" in body:
        _check_settings(call, monitor, body.get("settings", {}))


def _check_interval(call: Call, name: str, interval: int | None) -> None:
    kind, sold = MONITOR_TYPES[name], feature(call.sandbox, "intervals")
    floor = {"type": name, "minInterval": kind.floor}
    if default_interval(call.sandbox, kind) is None:
        detail = f"A {name} monitor needs {kind.floor} seconds or more, and the {call.plan.name} plan has only {sold}."
        raise problem("package_interval_conflict", detail, "/interval", **floor, allowed=sold)
    if interval is not None and interval not in sold:
        detail = f"`interval` is in seconds, not minutes. The {call.plan.name} plan has {sold}, and not {interval}."
        raise problem("invalid_interval", detail, "/interval", value=interval, allowed=sold)
    if interval is not None and interval < kind.floor and not kind.fixed:
        detail = f"A {name} monitor needs {kind.floor} seconds or more."
        raise problem("interval_below_type_floor", detail, "/interval", **floor)


def check_schedule(body: Record) -> None:
    if body.get("cronSchedule") is not None and (reason := cron.refusal(body["cronSchedule"])):
        raise invalid("/cronSchedule", CRON_REFUSALS[reason], reason)


def _check_settings(call: Call, monitor: Record, sent: Record) -> None:
    """The type picks the schema, and a PATCH need not name the type, so the engine cannot have done this."""
    schemas, settings = call.operation.schemas, monitor["settings"]
    schema = schemas.named["MonitorSettings"]["$defs"][monitor["type"]]
    judged = settings | {name: value for name, value in sent.items() if value is not None}
    if not schemas.fits(judged, schema, "request"):
        for name in (it for it, value in sent.items() if type(value) is dict and "set" in value):
            detail = "Send the credential itself, or leave it out to keep it."
            raise problem("credential_write_only", detail, f"/settings/{name}")
        raise from_violations("invalid_settings", explain(schemas, schema, judged, "body", ("settings",)))
    rules = settings.get("asserts") or [it for it in settings.get("assertsText", "").splitlines() if it.strip()]
    if len(rules) > (allowed := feature(call.sandbox, "assertions")):
        detail = f"The {call.plan.name} plan allows a monitor {allowed} assertion rules, and this has {len(rules)}."
        raise problem("invalid_settings", detail, "/settings/asserts", value=len(rules), max=allowed, reason="too_many")
