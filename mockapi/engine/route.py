"""What the fixture means for one operation, worked out at its first call."""

from functools import cache, cached_property

from msgspec import Struct
from msgspec.structs import replace

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.engine.profile import Profile
from mockapi.fixture.model import Plan
from mockapi.limits.coverage import Coverage, Subject
from mockapi.limits.headers import HeaderWriter
from mockapi.limits.limit import Cost, Limit
from mockapi.spec import NoRoute, Operation, Request, WrongMethod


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
        return self._profile.handler(self.operation)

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


class Routes(dict[Operation | None, Route]):
    """Each is made at its operation's first call."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.scopes = cache(self._scopes)

    def _scopes(self, plan: Plan, limit: Limit) -> tuple[str, ...]:
        """The scopes, or the families, for which a limit has a counter."""
        if not {"scope", "family"} & set(limit.by):
            return ()
        routes = (self[it] for it in self.profile.document.operations.values())
        charges = (it for route in routes for it in route.charges(plan, True).ordinary)
        return tuple(dict.fromkeys(it.scope for it in charges if it.limit is limit and it.scope))

    def __missing__(self, operation: Operation | None) -> Route:
        route = self[operation] = Route(self.profile, operation)
        return route

    def find(self, request: Request) -> tuple[Route, dict[str, str], ApiError | None]:
        """The route, its path parameters, and the error if no operation matches."""
        try:
            operation, path_params = self.profile.document.route(request.method, request.path, request)
        except WrongMethod as wrong:
            allow = ", ".join(wrong.allowed)
            miss = ApiError(
                "method_not_allowed", f"This path takes {allow}.", allowed=wrong.allowed, allow_header=allow
            )
        except NoRoute as none:
            near = f" The nearest are: {', '.join(none.near)}." if none.near else ""
            miss = ApiError("not_found", f"No operation matches {request.method} {request.path[:200]}.{near}")
        else:
            return self[operation], path_params, None
        return self[None], {}, miss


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
