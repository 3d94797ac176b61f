"""The reference lists, which need no token."""

from collections import Counter

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import account, reference
from mockapi.profiles.hosttracker.contact_rules import CONFIRMED_BY_CODE
from mockapi.profiles.hosttracker.listing import envelope, masked
from mockapi.profiles.hosttracker.monitor_rules import default_interval
from mockapi.profiles.hosttracker.plan import CONTACT_TYPES, feature
from mockapi.profiles.hosttracker.problems import MESSENGERS, not_found
from mockapi.profiles.hosttracker.reference import AGENTS, HIDDEN_POOLS, MONITOR_TYPES, POOLS, WORLD
from mockapi.resources.filters import conditions_of, one_of, overlaps, same_text, walk_rows
from mockapi.sandbox.records import Record

DIALECT = "https://json-schema.org/draft/2020-12/schema"
AGENT_FILTERS = {
    "country": same_text("country"),
    "pool": overlaps("pools"),
    "capability": overlaps("capabilities"),
    "family": one_of("family"),
}
CHECK_OPTIONS = {
    "waterfall": {"deviceEmulation": reference.DEVICES},
    "dns": {"dnsQuery": ("A", "AAAA", "CNAME", "MX", "TXT")},
}


def _serve(call: Call, rows: list[Record]) -> Record:
    return envelope(call, walk_rows(rows, conditions_of(AGENT_FILTERS, call.params)))


def _type_row(call: Call, name: str) -> Record:
    kind = MONITOR_TYPES[name]
    row: Record = {
        "type": name,
        "label": kind.label,
        "creatable": True,
        "minInterval": kind.floor,
        "fixedInterval": kind.floor if kind.fixed else None,
        "requiresPool": not kind.fixed,
        "attachable": kind.fixed,
        "entitlement": None,
        "presets": ["bl:ru"] if name == "http" else [],
    }
    if call.token:
        shortest = default_interval(call.sandbox, kind)
        row["accountLimits"] = {"minInterval": shortest or kind.floor, "available": shortest is not None}
    return row


def _settings_schemas(call: Call) -> Record:
    """The very schemas that judge a write."""
    schemas: Record = call.operation.schemas.named["MonitorSettings"]["$defs"]
    return schemas


def get_monitor_type(call: Call) -> Record:
    if (name := reference.canonical_type(call.params)["type"]) not in MONITOR_TYPES:
        raise not_found("monitorType", name)
    row = {"type": _type_row(call, name), "schema": {"$schema": DIALECT} | _settings_schemas(call)[name]}
    attachment = {"$schema": DIALECT, "type": "object", "properties": {"enabled": {"type": "boolean"}}}
    return masked(call, row | {"attachedSchema": attachment} if MONITOR_TYPES[name].fixed else row)


def get_settings_schema(call: Call) -> Record:
    head = {"$schema": DIALECT, "$id": "urn:mockapi:hosttracker:monitor-settings", "title": "Monitor settings"}
    return head | {"anyOf": [{"$ref": f"#/$defs/{it}"} for it in MONITOR_TYPES], "$defs": _settings_schemas(call)}


def list_contact_types(call: Call) -> Record:
    rows = [
        {
            "type": name,
            "label": name.capitalize(),
            "creatable": name in CONTACT_TYPES,
            "requiresRegistration": name in MESSENGERS,
            "confirmable": name in CONFIRMED_BY_CODE,
            "supportsReports": name == "email",
            "gateways": [],
            "alertDelays": feature(call.sandbox, "alert_delays"),
        }
        for name in (*CONTACT_TYPES, *MESSENGERS)
    ]
    return _serve(call, rows)


def list_alert_types(call: Call) -> Record:
    return _serve(call, [{"type": name, "label": name.capitalize()} for name in reference.ALERT_TYPES])


def list_report_types(call: Call) -> Record:
    row = {"type": "uptime", "label": "Uptime", "formats": ["pdf", "csv", "xml", "html"]}
    sections = ["state", "stats", "outages", "incidents", "log"]
    return _serve(call, [row | {"sections": sections, "frequencies": reference.FREQUENCIES}])


def list_check_types(call: Call) -> Record:
    rows = [
        {
            "type": name,
            "label": name.capitalize(),
            "description": f"Takes {form}.",
            "experimental": False,
            "agentRouted": True,
            "retryAfter": 1,
            "estimatedDurationSec": feature(call.sandbox, "work_seconds"),
            **({"options": CHECK_OPTIONS[name]} if name in CHECK_OPTIONS else {}),
        }
        for name, form in reference.CHECK_TYPES.items()
    ]
    return _serve(call, rows)


def list_devices(call: Call) -> Record:
    return _serve(call, [{"device": name, "priority": place} for place, name in enumerate(reference.DEVICES)])


def list_pools(call: Call) -> Record:
    rows = []
    for priority, (pool, name) in enumerate((POOLS | HIDDEN_POOLS if call.token else POOLS).items()):
        agents = [it for it in AGENTS if pool in it["pools"]]
        rows.append(
            {
                "id": pool,
                "name": name,
                "hidden": pool in HIDDEN_POOLS,
                "priority": priority,
                "agents": {"net": len(agents), "waterfall": sum("browser" in it["capabilities"] for it in agents)},
                "agentIds": [it["id"] for it in agents],
                "children": [it for it in POOLS if pool == WORLD != it],
                "parents": [WORLD] if pool in POOLS and pool != WORLD else [],
            }
        )
    floors = {name: kind.floor for name, kind in MONITOR_TYPES.items()}
    summary: Record = {"minAgents": {"default": 1}, "minIntervals": floors | {"default": min(floors.values())}}
    if call.token:
        summary |= {"defaults": account.settings(call.sandbox)["defaultAgentPools"], "presets": []}
    return _serve(call, rows) | {"summary": summary}


def list_addresses(call: Call) -> Record:
    rows = [
        {"ip": ip, "family": family, "country": agent["country"], "addedAt": agent["upFrom"]}
        for number, agent in enumerate(AGENTS, start=1)
        for family, ip in (("ipv4", agent["ip"]), ("ipv6", f"2001:db8::{number}"))
        if family == "ipv4" or agent["ipv6"]
    ]
    return _serve(call, rows) | {"summary": Counter(row["family"] for row in rows)}


HANDLERS: dict[str, Handler] = {
    "listMonitorType": lambda call: _serve(call, [_type_row(call, it) for it in MONITOR_TYPES]),
    "getMonitorType": get_monitor_type,
    "getMonitorSettingsSchema": get_settings_schema,
    "listContactType": list_contact_types,
    "listAlertType": list_alert_types,
    "listReportType": list_report_types,
    "listInstantCheckType": list_check_types,
    "listInstantCheckDevice": list_devices,
    "listAgent": lambda call: _serve(call, AGENTS),
    "listAgentPool": list_pools,
    "listAgentIp": list_addresses,
}
