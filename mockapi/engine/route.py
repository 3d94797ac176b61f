"""What the fixture means for one operation, worked out at its first call."""

from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from mockapi.fixture.model import Plan
from mockapi.limits.coverage import Coverage, Subject
from mockapi.limits.headers import HeaderWriter
from mockapi.limits.limit import Cost, Limit
from mockapi.spec import Operation

if TYPE_CHECKING:
    from mockapi.engine.profile import Profile
    from mockapi.handlers.behaviour import Handler


class Charge(Struct, frozen=True):
    """A limit that covers an operation. One counted by scope is charged once for each scope that it covers."""

    limit: Limit
    scope: str
    costs: tuple[Cost, ...]


class Charges(Struct, frozen=True):
    screens: tuple[Charge, ...]
    failed_auth: tuple[Charge, ...]
    ordinary: tuple[Charge, ...]
    headers: HeaderWriter


class Route:
    def __init__(self, profile: Profile, operation: Operation | None) -> None:
        """`operation` is None for the route of every path that has none."""
        self._profile = profile
        self._charges: dict[object, Charges] = {}
        self.operation = operation
        self.subject = Subject()
        self.anonymous = self.dynamic_scopes = self.idempotent = self.etag = False
        if operation is None:
            return
        scopes = next((way for way in map(scopes_of, operation.security) if way), ())
        self.subject = Subject(operation.id, operation.method, operation.path, operation.tags, scopes)
        self.anonymous = not operation.security or {} in operation.security
        self.dynamic_scopes = bool(operation.raw.get("x-dynamic-scopes"))
        self.etag = self.within(profile.fixture.etags)
        if keys := profile.fixture.idempotency:
            declared = keys.header.lower() in (it.name.lower() for it in operation.parameters)
            self.idempotent = self.within(keys.covers) and (declared or not keys.declared_only)

    @cached_property
    def handler(self) -> Handler:
        assert self.operation
        return self._profile.behaviour.handler(self.operation)

    def within(self, covers: Coverage | None) -> bool:
        return covers is not None and covers.includes(self.subject)

    def charges(self, plan: Plan, authenticated: bool, scopes: tuple[str, ...] = ()) -> Charges:
        key = plan, authenticated, scopes
        return self._charges.get(key) or self._charges.setdefault(key, self._find_charges(*key))

    def _find_charges(self, plan: Plan, authenticated: bool, scopes: tuple[str, ...]) -> Charges:
        fixture = self._profile.fixture
        subject = replace(self.subject, authenticated=authenticated, scopes=scopes or self.subject.scopes)
        found = [charge for limit in plan.limits.values() for charge in _charges(limit, subject)]
        screens = tuple(it for it in found if it.limit.screen)
        failed_auth = tuple(it for it in found if it not in screens and it.limit.counts == "failed-auth")
        if not (authenticated or self.anonymous):
            return Charges(screens, failed_auth, (), HeaderWriter({}, (), {}))
        ordinary = tuple(it for it in found if it not in screens + failed_auth)
        headers = HeaderWriter(fixture.headers, [it.limit for it in ordinary], fixture.vars)
        return Charges(screens, failed_auth, ordinary, headers)


def scopes_of(way: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """The scopes that one of an operation's security alternatives needs."""
    return tuple(scope for scopes in way.values() for scope in scopes)


def _charges(limit: Limit, subject: Subject) -> list[Charge]:
    costs = tuple(rule for rule in limit.costs if rule.covers.includes(subject))
    if not (subject.scopes and {"scope", "family"} & set(limit.by)):
        return [Charge(limit, "", costs)] if limit.covers.includes(subject) else []
    covered = [it for it in subject.scopes if limit.covers.includes(replace(subject, scopes=(it,)))]
    distinct = covered if "scope" in limit.by else dict.fromkeys(it.partition(":")[0] for it in covered)
    return [Charge(limit, scope, costs) for scope in distinct]
