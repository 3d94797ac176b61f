"""Reading a sandbox's journal."""

from bisect import bisect_left
from fnmatch import fnmatchcase
from itertools import islice, takewhile
from typing import Any

from mockapi.control.asked import Asked, Slow
from mockapi.control.problem import Problem
from mockapi.sandbox.journal import Entry

QUICK = 200
"""Up to this many entries are described on the spot."""


def list_requests(asked: Asked) -> Any:
    journal, wanted, transcript = asked.sandbox.journal, asked.params, asked.engine.transcript
    newer = list(takewhile(lambda entry: entry.id > wanted.get("after", 0), reversed(journal.kept())))
    dropped, words = journal.dropped, wanted.get("search", "").lower().split()

    def listing() -> Any:
        described = (transcript.describe(entry) for entry in newer if _wanted(entry, wanted))
        found = (it for it in described if all(word in f"{it['line']} {it['operation']}".lower() for word in words))
        return {"requests": list(islice(found, wanted.get("last")))[::-1], "dropped": dropped}

    is_quick = len(newer) <= QUICK or (wanted.keys() <= {"last", "after"} and wanted.get("last", QUICK + 1) <= QUICK)
    return listing() if is_quick else Slow(listing)


def get_request(asked: Asked) -> Any:
    journal, number = asked.sandbox.journal, asked.params["number"]
    kept = journal.kept()
    place = bisect_left(kept, number, key=lambda entry: entry.id)
    if place == len(kept) or kept[place].id != number:
        raise Problem(
            404, f"The journal has {journal.total} entries, of which the first {journal.dropped} are dropped."
        )
    return asked.engine.transcript.describe(kept[place], exchange=True)


def _wanted(entry: Entry, wanted: dict[str, Any]) -> bool:
    facts = {
        "operation": entry.operation,
        "status": entry.status,
        "error": entry.error,
        "limit": entry.limit and entry.limit[0],
        "failed": entry.failed,
    }
    return (
        entry.id < wanted.get("before", entry.id + 1)
        and all(wanted.get(name, value) == value for name, value in facts.items())
        and wanted.get("method", entry.method).upper() == entry.method
        and ("path" not in wanted or fnmatchcase(entry.path, wanted["path"]))
    )
