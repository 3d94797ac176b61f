"""Report subscriptions: from the monitor's side, from the contact's, as one flat list, and in bulk."""

from collections import Counter
from functools import partial
from itertools import product

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contacts, listing, monitor_reads, store, subscriptions
from mockapi.profiles.hosttracker.problems import check_size, invalid
from mockapi.resources import filters
from mockapi.sandbox.records import Record, member

REFS = {"monitor": subscriptions.monitor_ref, "contact": subscriptions.contact_ref}
MAX_PAIRS = 10_000


def _view(call: Call, side: str | None, pair: Record) -> Record:
    """Seen from one side, a row names only the other."""
    refs = {name: ref(call, pair[f"{name}Id"]) for name, ref in REFS.items() if name != side}
    return ({} if side else {"id": pair["id"]}) | refs | {"frequencies": pair["events"], "created": pair["created"]}


def _in_path(call: Call, side: str) -> Record:
    return store.find(call, side, call.params.get(f"{side}Id") or call.params["id"])


def _pair(call: Call) -> Record:
    monitor, contact = _in_path(call, "monitor"), _in_path(call, "contact")
    return store.find(call, "report", subscriptions.pair_id(monitor["id"], contact["id"]))


def list_side(side: str, call: Call) -> Record:
    walk = filters.walker(call.sandbox.records["report"], [filters.equal(f"{side}Id")(_in_path(call, side)["id"])])
    return listing.envelope(call, walk, partial(_view, call, side))


def get_pair(side: str, call: Call) -> Record:
    return listing.masked(call, _view(call, side, _pair(call)))


def set_pair(side: str, call: Call) -> Record:
    monitor, contact = _in_path(call, "monitor"), _in_path(call, "contact")
    subscriptions.check_reports(call, [contact], call.body["frequencies"])
    subscriptions.set_events(call, "report", monitor, contact, set(call.body["frequencies"]))
    return get_pair(side, call)


def delete_pair(call: Call) -> Record:
    pair = _pair(call)
    call.sandbox.records["report"].remove(pair["id"])
    return {"deleted": True, "removed": len(pair["events"])}


def delete_side(side: str, call: Call) -> Record:
    pairs = store.remove_owned(call, "report", f"{side}Id", _in_path(call, side)["id"])
    return {"deleted": True, "removed": subscriptions.count_events(pairs)}


def list_all(call: Call) -> Record:
    def params(prefix: str) -> Record:
        return {name.removeprefix(prefix): value for name, value in call.params.items() if name.startswith(prefix)}

    sides = {
        "monitor": monitor_reads.conditions_of(call, params("monitor."), "monitor."),
        "contact": listing.conditions_of(contacts.FILTERS, params("contact.")),
    }
    walk = filters.walker(call.sandbox.records["report"], [_whose(call, side, it) for side, it in sides.items() if it])
    return listing.envelope(call, walk, partial(_view, call, None))


def _whose(call: Call, side: str, conditions: list[filters.Condition]) -> filters.Condition:
    """The pairs whose monitor, or whose contact, meets the conditions."""
    link, matching = member(f"{side}Id"), filters.walker(call.sandbox.records[side], conditions)
    return filters.Condition(
        lambda pair: all(it.holds(store.find(call, side, link(pair))) for it in conditions),
        lambda _: ((link, record["id"]) for _, record in matching(None)),
    )


def get_one(call: Call) -> Record:
    return listing.masked(call, _view(call, None, store.find(call, "report", call.params["id"])))


def write_many(call: Call) -> Record:
    body = call.body
    counts = Counter({"created": 0, "deleted": 0, "unchanged": 0})
    touched: list[str] = []
    for action in ("create", "delete"):
        for place, entry in enumerate(body.get(action, ())):
            monitors, named = (_side_of(call, entry, side, f"/{action}/{place}") for side in REFS)
            check_size(range(len(touched) + len(monitors) * len(named)), MAX_PAIRS, f"/{action}")
            asked = set(entry["frequencies"])
            if action == "create":
                subscriptions.check_reports(call, named, entry["frequencies"])
            for monitor, contact in product(monitors, named):
                before = subscriptions.events_of(call, "report", monitor, contact)
                after = before | asked if action == "create" else before - asked
                subscriptions.set_events(call, "report", monitor, contact, after)
                counts.update({f"{action}d": len(before ^ after), "unchanged": len(asked) - len(before ^ after)})
                touched.append(subscriptions.pair_id(monitor["id"], contact["id"]))
    return {**counts, "pairs": len(set(touched))}


def _side_of(call: Call, entry: Record, side: str, at: str) -> list[Record]:
    ids, wildcard = f"{side}Ids", f"all{side.title()}s"
    if (ids in entry) == bool(call.body.get(wildcard)):
        raise invalid(f"{at}/{ids}", f"Send either `{ids}` or `{wildcard}`.")
    if ids in entry:
        return store.find_all(call, side, entry[ids], f"{at}/{ids}")
    return [it for it in call.sandbox.records[side] if side == "monitor" or it["type"] == "email"]


HANDLERS: dict[str, Handler] = {
    "listReportSubscription": list_all,
    "getReportSubscription": get_one,
    "bulkWriteReportSubscription": write_many,
    "listMonitorReport": partial(list_side, "monitor"),
    "listContactReport": partial(list_side, "contact"),
    "getMonitorReport": partial(get_pair, "monitor"),
    "getContactReport": partial(get_pair, "contact"),
    "setMonitorReport": partial(set_pair, "monitor"),
    "setContactReport": partial(set_pair, "contact"),
    "deleteMonitorReport": delete_pair,
    "deleteContactReport": delete_pair,
    "deleteMonitorReports": partial(delete_side, "monitor"),
    "deleteContactReports": partial(delete_side, "contact"),
}
