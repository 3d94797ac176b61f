"""What every list shares: its order, the envelope and the `fields` mask. The engine does the paging."""

from collections.abc import Callable, Mapping
from typing import Any

from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker.problems import check_range
from mockapi.profiles.hosttracker.store import seconds
from mockapi.resources import filters, pages
from mockapi.resources.filters import Condition, Filter, Walk, alphabetical
from mockapi.sandbox.records import Collection, Record, SortKey, created

NEWEST_FIRST = ("created", "lastChange", "from")
PRESENTATION = ("limit", "cursor", "fields", "expand")
"""The parameters that may change between the pages of one list."""


def order(call: Call, keys: Mapping[str, SortKey]) -> tuple[SortKey, bool]:
    """The key that `sort` names, and whether it runs backwards. A column that `keys` lacks is text."""
    column, _, direction = call.params["sort"].partition(":")
    key = created if column == "created" else keys.get(column) or alphabetical(column)
    return key, direction == "desc" or (not direction and column in NEWEST_FIRST)


def masked(call: Call, row: Record) -> Record:
    fields = call.params.get("fields")
    return {name: value for name, value in row.items() if name == "id" or name in fields} if fields else row


def page_of(call: Call, walk: Walk) -> tuple[list[Record], Record]:
    """One page of records, and the members that lead to the next."""
    params = call.params
    query = call.operation.path.removesuffix("/q"), sorted(it for it in params.items() if it[0] not in PRESENTATION)
    page = pages.page(call, walk, params["limit"], params.get("cursor"), query)
    return page.items, {"nextCursor": page.next_cursor, "hasMore": page.next_cursor is not None}


def envelope(call: Call, walk: Walk, view: Callable[[Record], Record] = dict) -> Record:
    records, onward = page_of(call, walk)
    return {"data": [masked(call, view(record)) for record in records], **onward}


def sync_cursor(call: Call) -> Record:
    return {"syncCursor": f"sync-{seconds(call)}"}


def count(call: Call, collection: Collection, walk: Walk, narrowed: bool) -> Record:
    if "count" not in call.params.get("expand", ()):
        return {}
    total = len(collection)
    return {"count": {"total": total, "matched": sum(1 for _ in walk(None)) if narrowed else total}}


def conditions_of(known: Mapping[str, Filter], params: Mapping[str, Any]) -> list[Condition]:
    check_range(params.get("from"), params.get("to"))
    return filters.conditions_of(known, params)
