"""What the fixture means for one operation, worked out at its first call."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Protocol, cast

from msgspec import Struct
from msgspec.structs import replace

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.engine.profile import Profile
from mockapi.fixture.model import Plan
from mockapi.fixture.provider import Endpoint
from mockapi.limits.coverage import Coverage, Subject
from mockapi.limits.headers import HeaderWriter
from mockapi.limits.limit import Cost, Limit
from mockapi.spec import NoRoute, Operation, Request, WrongMethod

Way = dict[str, tuple[str, ...]]
"""One of an operation's security alternatives: the scopes that it needs, by scheme."""


class OAuthCall(Protocol):
    """The exchange of a call whose route has an `endpoint`."""

    def serve(self) -> Reply: ...

    def refusal(self, reply: Reply) -> Reply: ...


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
    def __init__(self, profile: Profile, operation: Operation | None, endpoint: Endpoint | None = None) -> None:
        """`operation` is None for the route of every path that has none."""
        self._profile = profile
        self._charges: dict[object, Charges] = {}
        self._ways: dict[tuple[str, ...], list[Way]] = {}
        self.operation = operation
        self.endpoint = endpoint
        """Of OAuth. The mock answers these itself, and meters them only by a limit that names them."""
        self.subject = Subject()
        self.anonymous = self.dynamic_scopes = self.idempotent = self.etag = self.refuses_bad_tokens = False
        if operation is None:
            return
        if endpoint:
            self.subject = Subject(operation.id, operation.method, operation.path, (*operation.tags, "oauth"))
            self.anonymous = True
            return
        self.refuses_bad_tokens = profile.fixture.auth.refuse_bad_tokens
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
        profile, name = self._profile, self.operation.id
        if self.endpoint and name not in profile.pinned and name not in profile.own:
            return lambda call: cast(OAuthCall, call.backstage).serve()
        return profile.handler(self.operation)

    @cached_property
    def collection(self) -> str | None:
        """What the last parameter of the path picks from: `messages`, in `/channels/{a}/messages/{b}/pin`."""
        return next(reversed(re.findall(r"([^/{}]+)/\{", self.subject.path)), None)

    @cached_property
    def majors(self) -> list[str] | None:
        """The path parameters that tell this route's endpoints apart. None where the whole path does."""
        resources = self._profile.fixture.major_resources
        if not (resources and self.operation):
            return None
        found = re.search(rf"/(?:{'|'.join(map(re.escape, resources))})((?:/\{{[^/{{}}]+\}})+)", self.subject.path)
        return re.findall(r"\{(.+?)\}", found[1]) if found else []

    def ways(self, schemes: Sequence[str]) -> list[Way]:
        """The operation's security alternatives for which a call by these schemes has every credential."""
        key = tuple(schemes)
        if key not in self._ways:
            security = self.operation.security if self.operation else ()
            self._ways[key] = [way for way in security if way.keys() <= set(key)]
        return self._ways[key]

    def within(self, covers: Coverage | None) -> bool:
        return covers is not None and covers.includes(self.subject)

    def charges(self, plan: Plan, authenticated: bool, scopes: tuple[str, ...] = ()) -> Charges:
        key = plan, authenticated, scopes
        return self._charges.get(key) or self._charges.setdefault(key, self._find_charges(*key))

    def _find_charges(self, plan: Plan, authenticated: bool, scopes: tuple[str, ...]) -> Charges:
        fixture = self._profile.fixture
        subject = replace(self.subject, authenticated=authenticated, scopes=scopes or self.subject.scopes)
        limits = [it for it in plan.limits.values() if not self.endpoint or _names_calls(it.covers)]
        found = [charge for limit in limits for charge in _charges(limit, subject)]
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
        self._provider = profile.fixture.provider
        self._oauth: dict[Endpoint, Route] = {}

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
        endpoints = self._provider.at(request.path) if self._provider else None
        if endpoints and (endpoint := endpoints.get(request.method)):
            if endpoint not in self._oauth:
                self._oauth[endpoint] = Route(self.profile, endpoint.as_operation(), endpoint)
            return self._oauth[endpoint], {}, None
        try:
            operation, path_params = self.profile.document.route(request.method, request.path, request)
        except WrongMethod as wrong:
            miss = _wrong_method(list(dict.fromkeys([*wrong.allowed, *(endpoints or ())])))
        except NoRoute as none:
            near = f" The nearest are: {', '.join(none.near)}." if none.near else ""
            miss = ApiError("not_found", f"No operation matches {request.method} {request.path[:200]}.{near}")
            miss = _wrong_method(list(endpoints)) if endpoints else miss
        else:
            return self[operation], path_params, None
        return self[None], {}, miss


def _wrong_method(allowed: list[str]) -> ApiError:
    allow = ", ".join(allowed)
    return ApiError("method_not_allowed", f"This path takes {allow}.", allowed=allowed, allow_header=allow)


def _names_calls(covers: Coverage) -> bool:
    return any(pattern.strip("/*") for pattern in (*covers.operations, *covers.paths, *covers.tags))


def scopes_of(way: Way) -> tuple[str, ...]:
    """The scopes that one of an operation's security alternatives needs."""
    return tuple(scope for scopes in way.values() for scope in scopes)


def _charges(limit: Limit, subject: Subject) -> list[Charge]:
    costs = tuple(rule for rule in limit.costs if rule.covers.includes(subject))
    if not (subject.scopes and {"scope", "family"} & set(limit.by)):
        return [Charge(limit, "", costs)] if limit.covers.includes(subject) else []
    covered = [it for it in subject.scopes if limit.covers.includes(replace(subject, scopes=(it,)))]
    distinct = covered if "scope" in limit.by else dict.fromkeys(it.partition(":")[0] for it in covered)
    return [Charge(limit, scope, costs) for scope in distinct]
