"""The parts of a fixture that only this profile reads: starting records, caps and features."""

from collections.abc import Iterator, Mapping
from typing import Any

from mockapi.core.time import SECOND
from mockapi.core.wording import not_one_of
from mockapi.fixture.model import Fixture
from mockapi.profiles.hosttracker import plan, reference
from mockapi.profiles.hosttracker.contacts import new_contact
from mockapi.profiles.hosttracker.monitor_rules import new_monitor
from mockapi.profiles.hosttracker.store import new_id
from mockapi.sandbox.records import MAX_RECORDS, Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Document, FileError
from mockapi.spec.violations import explain

STOCKED = {"listMonitor": "monitors", "listContact": "contacts"}


def _closed(properties: Mapping[str, Any]) -> Record:
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _rows(item: Record) -> Record:
    return {"type": ["array", "integer"], "items": item, "minimum": 0, "maximum": MAX_RECORDS // 2}


_NUMBER = {"type": "integer", "minimum": 0, "maximum": 10**9}
_NUMBERS = {"type": "array", "items": _NUMBER}
_FIGURES = ("assertions", "bulk_monitors", "bulk_monitor_selection", "bulk_contacts", "dormant_rows")
FEATURES = _closed(
    {
        **dict.fromkeys((*_FIGURES, "work_seconds", "work_polls"), _NUMBER),
        "intervals": _NUMBERS,
        "alert_delays": _NUMBERS,
        "reports": {"type": "array", "items": {"enum": list(reference.FREQUENCIES)}},
    }
)
CAPS = _closed({name: {} for name in plan.CAPS})
DATA = _closed({"features": FEATURES})
_ADDRESSED = {"required": ["address"], "properties": {"address": {"minLength": 1}}}
RECORDS = _closed(
    {
        "monitors": _rows({"$ref": "#/components/schemas/NewMonitor"}),
        "contacts": _rows({"$ref": "#/components/schemas/NewContact", **_ADDRESSED}),
    }
)


def check_fixture(document: Document, fixture: Fixture) -> None:
    if mistakes := list(_mistakes(document, fixture)):
        raise FileError("\n".join(mistakes))


def _mistakes(document: Document, fixture: Fixture) -> Iterator[str]:
    parts: list[tuple[tuple[str, ...], Mapping[str, Any], Record]] = [
        (("data",), fixture.data, DATA),
        (("records",), fixture.records, RECORDS),
        *((("plans", name, "features"), it.features, FEATURES) for name, it in fixture.plans.items()),
        *((("plans", name, "caps"), it.caps, CAPS) for name, it in fixture.plans.items()),
        *((("sandboxes", name, "records"), it.records, RECORDS) for name, it in fixture.sandboxes.items()),
    ]
    for path, value, schema in parts:
        for it in explain(document.schemas, schema, dict(value), "body", path):
            advice = (
                not_one_of(it.path[-1], "a key here", it.expected) if it.keyword == "unknown" else f"It {it.message}."
            )
            yield f"{it.field}: {advice}"


def populate(sandbox: Sandbox) -> None:
    now, records = sandbox.clock.now(), sandbox.records
    sandbox.scratch["account"] = new_id(sandbox)
    for body in _bodies(sandbox, "monitors", {"type": "http", "name": "Site {}", "url": "https://site-{}.example.org"}):
        monitor = new_monitor(sandbox, reference.canonical_type(body), now // SECOND)
        records["monitor"].put(monitor["id"], monitor)
    for body in _bodies(sandbox, "contacts", {"type": "email", "address": "team-{}@example.org"}):
        contact: Record = new_contact(sandbox, body, now // SECOND) | {"confirmed": True}
        records["contact"].put(contact["id"], contact)
    plan.fit_monitors(sandbox, now)
    plan.fit_contacts(sandbox)


def _bodies(sandbox: Sandbox, name: str, pattern: Mapping[str, str]) -> list[Record]:
    """A number in place of a list asks for that many, made from the pattern."""
    setup = sandbox.setup
    given = setup.records.get(name, sandbox.fixture.records.get(name, 0))
    if setup.stock and STOCKED.get(setup.stock[0]) == name:
        given = setup.stock[1]
    if isinstance(given, list):
        return given
    return [{key: text.format(number + 1) for key, text in pattern.items()} for number in range(int(given))]
