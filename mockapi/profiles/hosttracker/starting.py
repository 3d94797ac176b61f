"""The monitors and contacts that a fixture or a test puts into an account, and the checks on a fixture's own parts."""

from collections.abc import Collection, Iterator, Mapping, MutableMapping
from functools import cached_property
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.wording import not_one_of
from mockapi.fixture.model import Fixture
from mockapi.handlers.keeper import Keeper
from mockapi.profiles.hosttracker import plan, reference, stocking
from mockapi.profiles.hosttracker.store import At, new_id
from mockapi.sandbox.records import MAX_RECORDS, Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import FileError
from mockapi.spec.schemas import Schemas
from mockapi.spec.violations import explain

STOCKED = {"listMonitor": "monitors", "listContact": "contacts"}


def _closed(properties: Mapping[str, Any]) -> Record:
    return {"type": "object", "additionalProperties": False, "properties": properties}


_NUMBER = {"type": "integer", "minimum": 0, "maximum": 10**9}
_INSTANT = {"type": "integer", "minimum": 0, "maximum": 253370764799}
_TEXTS = {"type": "array", "items": {"type": "string"}}
_FIGURES = ("assertions", "bulk_monitors", "bulk_monitor_selection", "bulk_contacts", "dormant_rows")
FEATURES = _closed(
    {
        **dict.fromkeys((*_FIGURES, "work_seconds", "work_polls", "job_interruptions"), _NUMBER),
        "intervals": {"type": "array", "items": _NUMBER | {"minimum": 1}},
        "alert_delays": {"type": "array", "items": _NUMBER},
        "reports": {"type": "array", "items": {"enum": list(reference.FREQUENCIES)}},
        "confirmation_code": {"type": "string", "minLength": 1},
    }
)
_OWN = {"id": {"type": "string", "format": "uuid"}, "created": _INSTANT, "updated": _INSTANT}
BEYOND_THE_BODY: dict[str, tuple[str, Record]] = {
    "monitors": (
        "NewMonitor",
        _OWN
        | {"state": {"enum": ["up", "down", "paused", "maintenance"]}, "listings": _TEXTS}
        | dict.fromkeys(("since", "expirationDate", "certNotBefore"), _INSTANT)
        | {"interval": _NUMBER | {"minimum": 1}},
    ),
    "contacts": (
        "NewContact",
        _OWN
        | {"confirmed": {"type": "boolean"}, "overlimited": {"type": "boolean"}}
        | {"rights": _TEXTS, "address": {"type": ["string", "null"], "minLength": 1}},
    ),
}
"""A record is the body that would create it, and may have these members too."""


class Account(Keeper):
    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas

    @cached_property
    def _records(self) -> Record:
        bodies = {name: self._schemas.named[body] for name, (body, _) in BEYOND_THE_BODY.items()}
        rows = {
            name: _closed(bodies[name]["properties"] | more) | {"required": ["type"]}
            for name, (_, more) in BEYOND_THE_BODY.items()
        }
        shape = {"type": ["array", "integer"], "minimum": 0, "maximum": MAX_RECORDS // 2}
        return _closed({name: shape | {"items": row} for name, row in rows.items()})

    def check(self, fixture: Fixture) -> None:
        caps = _closed({name: {} for name in plan.CAPS})
        parts: list[tuple[tuple[str, ...], Mapping[str, Any], Record]] = [
            (("data",), fixture.data, _closed({"features": FEATURES})),
            (("records",), fixture.records, self._records),
            *((("plans", name, "features"), it.features, FEATURES) for name, it in fixture.plans.items()),
            *((("plans", name, "caps"), it.caps, caps) for name, it in fixture.plans.items()),
            *((("sandboxes", name, "records"), it.records, self._records) for name, it in fixture.sandboxes.items()),
        ]
        mistakes = [line for part in parts for line in self._mistakes(*part)]
        for name, setup in {} if mistakes else fixture.sandboxes.items():
            if any(isinstance(it, list) for it in setup.records.values()) or name == "default":
                try:
                    self.populate(Sandbox(name, "0" * 12, fixture, setup))
                except ApiError as error:
                    mistakes.append(f"{'' if name == 'default' else f'sandboxes.{name}.'}records.{error}")
        if mistakes:
            raise FileError("\n".join(mistakes))

    def _mistakes(self, path: tuple[str, ...], value: Mapping[str, Any], schema: Record) -> Iterator[str]:
        for it in explain(self._schemas, schema, dict(value), "body", path) if value else ():
            advice = it.keyword == "unknown" and not_one_of(it.path[-1], "a key here", it.expected)
            yield f"{it.field}: {advice or f'It {it.message}.'}"

    def _load(self, sandbox: Sandbox, written: Mapping[str, Any], unchecked: Mapping[str, Any]) -> None:
        if mistakes := list(self._mistakes((), unchecked, self._records)):
            raise ApiError("invalid_request", " ".join(mistakes[:10]))
        stocking.load(At(sandbox, sandbox.clock.now()), written)

    def populate(self, sandbox: Sandbox) -> None:
        sandbox.scratch["account"], setup = new_id(sandbox), sandbox.setup
        stock = {STOCKED[setup.stock[0]]: setup.stock[1]} if setup.stock and setup.stock[0] in STOCKED else {}
        self._load(sandbox, {**sandbox.fixture.records, **setup.records, **stock}, setup.records)

    def plan_changed(self, sandbox: Sandbox) -> None:
        plan.fit_monitors(sandbox, sandbox.clock.now())
        plan.fit_contacts(sandbox)

    def cap_usage(self, sandbox: Sandbox) -> Mapping[str, int]:
        return plan.cap_usage(sandbox)

    def names(self) -> Collection[str]:
        return BEYOND_THE_BODY.keys()

    def open(self, sandbox: Sandbox, name: str) -> MutableMapping[str, Record]:
        return stocking.Shown(sandbox, name, lambda body: self._load(sandbox, {name: [body]}, {name: [body]}))

    def replace(self, sandbox: Sandbox, name: str, written: Any) -> None:
        self.open(sandbox, name).clear()
        self._load(sandbox, {name: written}, {name: written})
