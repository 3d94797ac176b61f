"""Alert and report subscriptions: from the monitor's side, from the contact's, all together, and in bulk."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contacts, listing, monitor_reads, store, subscriptions
from mockapi.profiles.hosttracker.problems import check_size, invalid
from mockapi.resources import filters
from mockapi.resources.relations import referring
from mockapi.sandbox.records import Record

REFS = {"monitor": subscriptions.monitor_ref, "contact": subscriptions.contact_ref}
EVENTS_AS = {"alert": "alertTypes", "report": "frequencies"}
MAX_PAIRS = 10_000


def _view(call: Call, kind: str, side: str | None, pair: Record) -> Record:
    """Seen from one side, a row names only the other."""
    refs = {name: ref(call, pair[f"{name}Id"]) for name, ref in REFS.items() if name != side}
    return ({} if side else {"id": pair["id"]}) | refs | {EVENTS_AS[kind]: pair["events"], "created": pair["created"]}


def _pair(call: Call, kind: str) -> Record:
    monitor, contact = store.in_path(call, "monitor"), store.in_path(call, "contact")
    return store.find(call, kind, subscriptions.pair_id(monitor["id"], contact["id"]))


def list_side(kind: str, side: str, call: Call) -> Record:
    own = filters.among(referring(f"{side}Id"), [store.in_path(call, side)["id"]])
    return listing.envelope(call, filters.walker(call.sandbox.records[kind], [own]), partial(_view, call, kind, side))


def get_pair(kind: str, side: str, call: Call) -> Record:
    return listing.masked(call, _view(call, kind, side, _pair(call, kind)))


def set_pair(kind: str, side: str, call: Call) -> Record:
    monitor, contact = store.in_path(call, "monitor"), store.in_path(call, "contact")
    events = call.body[EVENTS_AS[kind]]
    if kind == "report":
        subscriptions.check_reports(call, [contact], events)
    subscriptions.set_events(call, kind, monitor, contact, set(events))
    return get_pair(kind, side, call)


def delete_pair(kind: str, call: Call) -> Record:
    pair = _pair(call, kind)
    call.sandbox.records[kind].remove(pair["id"])
    return {"deleted": True, "removed": len(pair["events"])}


def delete_side(kind: str, side: str, call: Call) -> Record:
    pairs = store.remove_owned(call, kind, f"{side}Id", store.in_path(call, side)["id"])
    return {"deleted": True, "removed": subscriptions.count_events(pairs)}


def _conditions(call: Call) -> list[filters.Condition]:
    def params(prefix: str) -> Record:
        return {name.removeprefix(prefix): value for name, value in call.params.items() if name.startswith(prefix)}

    sides = {
        "monitor": monitor_reads.conditions_of(call, params("monitor."), "monitor."),
        "contact": listing.conditions_of(contacts.FILTERS, params("contact.")),
    }
    return [_whose(call, side, it) for side, it in sides.items() if it]


def list_all(kind: str, call: Call) -> Record:
    walk = filters.walker(call.sandbox.records[kind], _conditions(call))
    return listing.envelope(call, walk, partial(_view, call, kind, None))


def list_gathered(kind: str, side: str, call: Call) -> Record:
    conditions = _conditions(call)

    def pairs(record: Record) -> list[Record]:
        owned = store.owned(call, kind, f"{side}Id", record["id"])
        return [pair for pair in owned if all(it.holds(pair) for it in conditions)]

    def view(record: Record) -> Record:
        rows = [_view(call, kind, side, it) for it in pairs(record)]
        return {side: REFS[side](call, record["id"]), "subscriptions": rows}

    walk = filters.walker(call.sandbox.records[side], [filters.Condition(lambda it: bool(pairs(it)))])
    return listing.envelope(call, walk, view)


def _whose(call: Call, side: str, conditions: list[filters.Condition]) -> filters.Condition:
    """The pairs whose monitor, or whose contact, meets the conditions."""
    link, matching = f"{side}Id", filters.walker(call.sandbox.records[side], conditions)
    return filters.Condition(
        lambda pair: all(it.holds(store.find(call, side, pair[link])) for it in conditions),
        lambda _: ((referring(link), record["id"]) for _, record in matching(None)),
    )


def get_one(kind: str, call: Call) -> Record:
    return listing.masked(call, _view(call, kind, None, store.in_path(call, kind)))


def write_many(kind: str, call: Call) -> Record:
    body = call.body
    counts = Counter({"created": 0, "deleted": 0, "unchanged": 0})
    touched: list[str] = []
    for action in ("create", "delete"):
        for place, entry in enumerate(body.get(action, ())):
            monitors, named = (_side_of(call, kind, entry, side, f"/{action}/{place}") for side in REFS)
            check_size(range(len(touched) + len(monitors) * len(named)), MAX_PAIRS, f"/{action}")
            asked = set(entry[EVENTS_AS[kind]])
            if (action, kind) == ("create", "report"):
                subscriptions.check_reports(call, named, entry["frequencies"])
            for monitor, contact in product(monitors, named):
                before = subscriptions.events_of(call, kind, monitor, contact)
                after = before | asked if action == "create" else before - asked
                subscriptions.set_events(call, kind, monitor, contact, after)
                counts.update({f"{action}d": len(before ^ after), "unchanged": len(asked) - len(before ^ after)})
                touched.append(subscriptions.pair_id(monitor["id"], contact["id"]))
    return {**counts, "pairs": len(set(touched))}


def _side_of(call: Call, kind: str, entry: Record, side: str, at: str) -> list[Record]:
    ids, wildcard = f"{side}Ids", f"all{side.title()}s"
    if (ids in entry) == bool(call.body.get(wildcard)):
        raise invalid(f"{at}/{ids}", f"Send either `{ids}` or `{wildcard}`.")
    if ids in entry:
        return store.find_all(call, side, entry[ids], f"{at}/{ids}")
    return [it for it in call.sandbox.records[side] if (side, kind) != ("contact", "report") or it["type"] == "email"]


def _handlers(kind: str) -> Iterator[tuple[str, Handler]]:
    name = kind.title()
    yield f"list{name}Subscription", partial(list_all, kind)
    yield f"get{name}Subscription", partial(get_one, kind)
    yield f"bulkWrite{name}Subscription", partial(write_many, kind)
    for side in REFS:
        own = side.title()
        yield f"list{name}By{own}", partial(list_gathered, kind, side)
        yield f"list{own}{name}", partial(list_side, kind, side)
        yield f"get{own}{name}", partial(get_pair, kind, side)
        yield f"set{own}{name}", partial(set_pair, kind, side)
        yield f"delete{own}{name}", partial(delete_pair, kind)
        yield f"delete{own}{name}s", partial(delete_side, kind, side)


HANDLERS = {name: handler for kind in EVENTS_AS for name, handler in _handlers(kind)}
