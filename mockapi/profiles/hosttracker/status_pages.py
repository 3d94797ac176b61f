"""Status pages, with their components and subscribers."""

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, store
from mockapi.profiles.hosttracker.problems import invalid, not_found, problem
from mockapi.resources import filters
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
SUBSCRIBER = ("id", "kind", "url", "componentId", "confirmedAt", "created")


def _adds_monitors(page: Record) -> bool:
    return bool(page["settings"]["autoAddMonitors"])


def add_to_pages(call: Call, monitor: Record) -> None:
    for page in call.sandbox.records["statusPage"].find(_adds_monitors, True):
        _add_component(call, page, {"monitorId": monitor["id"]}, "")


def _add_component(call: Call, page: Record, entry: Record, at: str) -> None:
    if "id" in entry:
        raise invalid(f"{at}/id", "A new page has no components that an `id` could name.", "not_found")
    monitor = store.find(call, "monitor", entry["monitorId"], f"{at}/monitorId") if "monitorId" in entry else None
    component = {
        "id": store.new_id(call.sandbox),
        "pageId": page["id"],
        "monitorId": monitor["id"] if monitor else "",  # not None, since an index sorts by it
        "thirdParty": monitor is None,
        "name": (monitor["name"] or monitor["url"]) if monitor else "",
        "group": None,
    }
    store.save(call, "component", component | store.pick(entry, ("name", "group", "manualState")))


def _row(call: Call, page: Record) -> Record:
    components = call.sandbox.records["component"].count(member("pageId"), page["id"])
    row = store.pick(page, ("id", "slug", "title", "created"))
    return row | {"componentCount": components, "unresolvedIncidents": 0, "hasPassword": False}


def _view(call: Call, page: Record) -> Record:
    components = [
        store.pick(it, ("id", "thirdParty", "name", "group", "manualState")) | {"monitorId": it["monitorId"] or None}
        for it in store.owned(call, "component", "pageId", page["id"])
    ]
    return _row(call, page) | {"settings": page["settings"], "components": components, "customDomain": None}


def _named(call: Call) -> Record:
    return store.find(call, "statusPage", call.params["id"])


def _save(call: Call, before: Record) -> Record:
    settings = before["settings"] | call.body.get("settings", {})
    return store.save(call, "statusPage", before | store.pick(call.body, ("slug", "title")) | {"settings": settings})


def list_pages(call: Call) -> Record:
    walk = filters.walker(call.sandbox.records["statusPage"], (), *listing.order(call, {}))
    return listing.envelope(call, walk, lambda page: _row(call, page))


def create_page(call: Call) -> Reply:
    pages, slug = call.sandbox.records["statusPage"], call.body["slug"]
    call.check_cap("statusPages", len(pages))
    if same := pages.find(member("slug"), slug):
        detail = f"The slug {slug} is taken."
        raise problem("validation_failed", detail, "/slug", value=slug, reason="taken", existingId=same[0]["id"])
    page = _save(call, {"id": store.new_id(call.sandbox), "created": store.seconds(call), "settings": SETTINGS})
    for place, entry in enumerate(call.body.get("components", ())):
        _add_component(call, page, entry, f"/components/{place}")
    return store.created("/statuspage", _view(call, page))


def delete_page(call: Call) -> Record:
    page = _named(call)
    cascaded = {f"{it}s": len(store.remove_owned(call, it, "pageId", page["id"])) for it in ("component", "subscriber")}
    receipt = store.remove(call, "statusPage", page, "slug", "title")
    return receipt | {"cascaded": cascaded | {"incidents": 0, "templates": 0}}


def list_subscribers(call: Call) -> Record:
    walk = filters.walker(call.sandbox.records["subscriber"], [filters.equal("pageId")(_named(call)["id"])])
    return listing.envelope(call, walk, lambda subscriber: store.pick(subscriber, SUBSCRIBER))


def add_subscriber(call: Call) -> Reply:
    page_id, now, component_id = _named(call)["id"], store.seconds(call), None
    if "componentId" in call.body:
        component = store.find(call, "component", call.body["componentId"], "/componentId")
        if component["pageId"] != page_id:
            raise invalid("/componentId", "That component is on another page.", "not_found")
        component_id = component["id"]
    call.check_cap("statusPageSubscribers", call.sandbox.records["subscriber"].count(member("pageId"), page_id))
    own = {"id": store.new_id(call.sandbox), "pageId": page_id, "componentId": component_id}
    subscriber = store.save(call, "subscriber", call.body | own | {"created": now, "confirmedAt": now})
    return store.created(f"/statuspage/{page_id}/subscriber", store.pick(subscriber, SUBSCRIBER))


def delete_subscriber(call: Call) -> Record:
    page, subscriber = _named(call), store.find(call, "subscriber", call.params["subscriberId"])
    if subscriber["pageId"] != page["id"]:
        raise not_found("subscriber", subscriber["id"])
    return store.remove(call, "subscriber", subscriber, "kind")


HANDLERS: dict[str, Handler] = {
    "listStatusPage": list_pages,
    "createStatusPage": create_page,
    "getStatusPage": lambda call: listing.masked(call, _view(call, _named(call))),
    "updateStatusPage": lambda call: _view(call, _save(call, _named(call))),
    "deleteStatusPage": delete_page,
    "listStatusPageSubscriber": list_subscribers,
    "addStatusPageSubscriber": add_subscriber,
    "deleteStatusPageSubscriber": delete_subscriber,
}
