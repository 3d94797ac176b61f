"""Contact groups: presets, which subscribe nobody. A `membership` record holds a contact's events in one group."""

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contacts, store
from mockapi.profiles.hosttracker.plain import Resource
from mockapi.profiles.hosttracker.problems import invalid, taken
from mockapi.profiles.hosttracker.subscriptions import contact_ref
from mockapi.resources.filters import alphabetical
from mockapi.resources.forms import Form
from mockapi.sandbox.records import Record


def _members(call: Call, group_id: str) -> list[Record]:
    return store.owned(call, "membership", "groupId", group_id)


def _join(call: Call, group_id: str, contact_id: str, events: list[str], pointer: str) -> None:
    link = {"id": f"{group_id}_{contact_id}", "groupId": group_id, "contactId": contact_id}
    if link["id"] in call.sandbox.records["membership"]:
        raise invalid(pointer, "An earlier entry names the same.", "duplicate")
    store.save(call, "membership", link | {"events": list(dict.fromkeys(events))})


def _rules(call: Call, group: Record, before: Record | None) -> Record:
    for other in call.sandbox.records["contactGroup"].find(alphabetical("name"), group["name"].lower()):
        if other["id"] != group["id"]:
            raise taken("name", other)
    if "items" in call.body:
        store.remove_owned(call, "membership", "groupId", group["id"])
    for place, item in enumerate(call.body.get("items", ())):
        at = f"/items/{place}/contact"
        _join(call, group["id"], store.find(call, "contact", item["contact"], at)["id"], item["events"], at)
    return group


def _items(call: Call, group: Record) -> Record:
    members = _members(call, group["id"])
    return {"items": [{"contact": contact_ref(call, it["contactId"]), "events": it["events"]} for it in members]}


def set_groups(call: Call) -> Record:
    contact_id, joining = store.in_path(call, "contact")["id"], []
    for place, entry in enumerate(call.body["groups"]):
        at = f"/groups/{place}"
        group_id = store.find(call, "contactGroup", entry["id"], f"{at}/id")["id"]
        events = entry.get("events") or [event for it in _members(call, group_id) for event in it["events"]]
        if not events:
            raise invalid(f"{at}/events", "The group is empty, so it has no events to take over.", "required")
        joining.append((group_id, contact_id, events, f"{at}/id"))
    store.remove_owned(call, "membership", "contactId", contact_id)
    for arguments in joining:
        _join(call, *arguments)
    return {"contact": contact_ref(call, contact_id), "groups": contacts.groups_of(call, contact_id)}


GROUP = Resource(
    "contactGroup",
    Form(writable=("name",)),
    shown=("name",),
    rules=_rules,
    derived=_items,
    echoed=("name",),
    cascaded=lambda call, group, removed: {"members": len(removed["membership"])},
)
HANDLERS: dict[str, Handler] = GROUP.handlers("ContactGroup") | {"setContactGroups": set_groups}
