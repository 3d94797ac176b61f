"""Status pages, with their components, subscribers, declared incidents and templates."""

from msgspec.structs import replace

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import store
from mockapi.profiles.hosttracker.plain import Resource
from mockapi.profiles.hosttracker.problems import invalid, problem, taken
from mockapi.resources.forms import Form
from mockapi.sandbox.records import Record, member

SETTINGS = {
    "showGroups": True,
    "robotsIndex": True,
    "hideBranding": False,
    "autoAddMonitors": False,
    "theme": "light",
    "density": "wide",
    "logoAlignment": "left",
    "features": [],
}
COMPONENT = ("id", "monitorId", "thirdParty", "name", "group", "manualState")
DECLARED = ("title", "state", "kind", "impact", "scheduledStart", "scheduledEnd", "componentIds", "postmortem")


def _adds_monitors(page: Record) -> bool:
    return bool(page["settings"]["autoAddMonitors"])


def add_to_pages(call: Call, monitor: Record) -> None:
    for page in call.sandbox.records["statusPage"].find(_adds_monitors, True):
        store.save(call, "component", _component(call, page["id"], {"monitorId": monitor["id"]}, ""))


def _on_page(call: Call, page_id: str, component_id: str, pointer: str) -> str:
    component = store.find(call, "component", component_id, pointer)
    if component["pageId"] != page_id:
        raise invalid(pointer, "That component is on another page.", "not_found")
    return str(component["id"])


def _component(call: Call, page_id: str, entry: Record, at: str) -> Record:
    monitor = store.find(call, "monitor", entry["monitorId"], f"{at}/monitorId") if "monitorId" in entry else None
    return {
        "id": _on_page(call, page_id, entry["id"], f"{at}/id") if "id" in entry else store.new_id(call.sandbox),
        "pageId": page_id,
        "monitorId": monitor and monitor["id"],
        "thirdParty": monitor is None,
        "name": monitor and (monitor["name"] or monitor["url"]),
        "group": None,
    } | store.pick(entry, ("name", "group", "manualState"))


def _set_components(call: Call, page_id: str) -> None:
    """Those that stay are stored again, in their new order, and keep their subscribers."""
    entries, before = call.body.get("components", ()), store.owned(call, "component", "pageId", page_id)
    wanted = [_component(call, page_id, it, f"/components/{place}") for place, it in enumerate(entries)]
    if len(kept := {it["id"] for it in wanted}) < len(wanted):
        raise invalid("/components", "Two components have the same `id`.", "duplicate")
    if len(wanted) > len(before):
        call.check_cap("statusPageComponents", len(before), len(wanted) - len(before))
    for component in before:
        if component["id"] in kept:
            call.sandbox.records["component"].remove(component["id"])
        else:
            store.remove(call, "component", component)
    for component in wanted:
        store.save(call, "component", component)


def set_components(call: Call) -> Record:
    page = PAGE.find(call)
    _set_components(call, page["id"])
    return PAGE.view(call, page)


def _page_rules(call: Call, page: Record, before: Record | None) -> Record:
    if before is None:
        pages = call.sandbox.records["statusPage"]
        call.check_cap("statusPages", len(pages))
        if same := pages.find(member("slug"), page["slug"]):
            raise taken("slug", same[0])
        _set_components(call, page["id"])
    return page | {"settings": SETTINGS | page["settings"]}


def _counts(call: Call, page: Record) -> Record:
    unresolved = sum(it["state"] != "resolved" for it in store.owned(call, "incident", "pageId", page["id"]))
    components = store.count_owned(call, "component", "pageId", page["id"])
    return {"componentCount": components, "unresolvedIncidents": unresolved, "hasPassword": False}


def _details(call: Call, page: Record) -> Record:
    own = store.owned(call, "component", "pageId", page["id"])
    components = [store.without_nulls(store.pick(it, COMPONENT), *COMPONENT) for it in own]
    return _counts(call, page) | {"settings": page["settings"], "components": components, "customDomain": None}


def _subscriber_rules(call: Call, subscriber: Record, before: Record | None) -> Record:
    page_id, named = subscriber["pageId"], subscriber["componentId"]
    subscriber["componentId"] = named and _on_page(call, page_id, named, "/componentId")
    call.check_cap("statusPageSubscribers", store.count_owned(call, "subscriber", "pageId", page_id))
    return subscriber


def _incident_rules(call: Call, incident: Record, before: Record | None) -> Record:
    ids = dict.fromkeys(_on_page(call, incident["pageId"], it, "/componentIds") for it in incident["componentIds"])
    start, end = incident["scheduledStart"], incident["scheduledEnd"]
    if before is None and incident["kind"] == "maintenance" and (start is None) != (end is None):
        raise invalid("/scheduledEnd", "Send both `scheduledStart` and `scheduledEnd`, or neither.", "required")
    if start is not None and end is not None and end <= start:
        span = {"from": start, "to": end}
        raise problem("invalid_range", "The end must come after the start.", "/scheduledEnd", **span)
    incident["componentIds"] = list(ids)
    return incident if before else _moved_on(call, incident)


def _moved_on(call: Call, incident: Record) -> Record:
    entry = store.pick(call.body, ("state", "message")) | {"at": store.seconds(call)}
    if entry["state"] == "resolved" and incident["resolvedAt"] is None:
        incident = incident | {"resolvedAt": entry["at"]}
    state = entry["state"] if incident["resolvedAt"] is None else "resolved"  # a later entry is a follow-up note
    return incident | {"state": state, "timeline": [*incident["timeline"], entry]}


def add_entry(call: Call) -> Record:
    return INCIDENT.view(call, store.save(call, "incident", _moved_on(call, INCIDENT.find(call))))


PAGE = Resource(
    "statusPage",
    Form(writable=("slug", "title", "settings"), defaults={"settings": {}}),
    shown=("slug", "title"),
    rules=_page_rules,
    derived=_details,
    echoed=("slug", "title"),
    cascaded=lambda call, page, removed: {
        f"{it}s": len(removed[it]) for it in ("component", "subscriber", "incident", "template")
    },
)
SUBSCRIBER = Resource(
    "subscriber",
    Form(defaults={"componentId": None}, created=("confirmedAt",)),
    shown=("kind", "url", "componentId", "confirmedAt"),
    rules=_subscriber_rules,
    echoed=("kind",),
    on_page=True,
)
INCIDENT = Resource(
    "incident",
    Form(
        writable=DECLARED,
        defaults=dict.fromkeys(("resolvedAt", "scheduledStart", "scheduledEnd", "postmortem"))
        | {"kind": "incident", "impact": "minor", "componentIds": [], "timeline": []},
    ),
    shown=(*DECLARED, "resolvedAt", "timeline"),
    rules=_incident_rules,
    derived=lambda call, it: {"componentNames": [store.find(call, "component", n)["name"] for n in it["componentIds"]]},
    echoed=("title",),
    cascaded=lambda call, incident, removed: {"timeline": len(incident["timeline"])},
    on_page=True,
    newest_first=True,
)
TEMPLATE = Resource(
    "template",
    Form(defaults={"defaultImpact": "minor"}),
    shown=("title", "message", "defaultImpact"),
    echoed=("title",),
    on_page=True,
)
HANDLERS: dict[str, Handler] = {
    **PAGE.handlers("StatusPage"),
    **SUBSCRIBER.handlers("StatusPageSubscriber"),
    **INCIDENT.handlers("StatusPageIncident"),
    **TEMPLATE.handlers("StatusPageTemplate"),
    "listStatusPage": replace(PAGE, derived=_counts).list,
    "addStatusPageSubscriber": SUBSCRIBER.create,
    "setStatusPageComponents": set_components,
    "addStatusPageIncidentTimelineEntry": add_entry,
}
